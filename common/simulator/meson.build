foreach folder : ['interface', 'ptx', 'machine', 'detectors', 'counters', 'tracing', 'estimate', 'wording', 'runtime', 'libraries']
  subdir(folder)
endforeach

# The simulated arithmetic must round exactly as written.
simulator_flags = ['-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math']
simulator_o0 = {
  'cpp_args': simulator_flags,
  'dependencies': [cuda_dep, fmt_dep, channel_dep],
  'gnu_symbol_visibility': 'inlineshidden',
  'pic': true,
}
simulator_o1 = simulator_o0 + {'override_options': 'optimization=1'}
ptx_lib = static_library('ptx', ptx_sources, kwargs: simulator_o1)
decoding_lib = static_library('decoding', decoding_sources, kwargs: simulator_o1)
runtime_lib = static_library('runtime', runtime_sources, kwargs: simulator_o1)
source_lines_lib = static_library('source_lines', source_line_sources, kwargs: simulator_o1)
estimate_lib = static_library('estimate', estimate_sources, kwargs: simulator_o1)
tracing_lib = static_library('tracing', tracing_sources, kwargs: simulator_o1)
wording_lib = static_library('wording', wording_sources, kwargs: simulator_o0)
libraries_lib = static_library('libraries', libraries_sources, kwargs: simulator_o0)

# One instruction runs for 32 lanes at a time, so wide vectors and a fused multiply-add pay several times over. On
# x86-64 the hot code is therefore built twice, and the command takes the library that the processor can run.
variants = {'': {'override_options': 'optimization=3'}}
if host_machine.cpu_family() == 'x86_64'
  # A row that is copied in narrow pieces stalls the wide loads that follow.
  wide_copies = cpp.get_supported_arguments('-mmove-max=256', '-mstore-max=256')
  avx2 = {'override_options': 'optimization=3', 'cpp_args': [simulator_flags, '-march=x86-64-v3', wide_copies]}
  variants = {'': {'override_options': 'optimization=2'}, '_avx2': avx2}
endif
simulator_variants = {}
foreach suffix, options : variants
  hot = simulator_o0 + options
  execution_lib = static_library('execution' + suffix, execution_sources, kwargs: hot)
  detectors_lib = static_library('detectors' + suffix, detectors_sources, counters_sources, kwargs: hot)
  sampling_lib = static_library('sampling' + suffix, sampling_sources, kwargs: hot)
  loops_lib = static_library('library_loops' + suffix, library_loop_sources, kwargs: hot)
  # The linker keeps its first copy of an inline function, so the best optimised come first.
  core = [execution_lib, detectors_lib, sampling_lib, decoding_lib, ptx_lib, estimate_lib, source_lines_lib]
  simulator_variants += {'warpbook_simulator' + suffix: [loops_lib, core, runtime_lib, tracing_lib, wording_lib, libraries_lib]}
  if suffix == ''
    simulator_machine = core + tracing_lib + wording_lib  # For tests: the runtime would replace their malloc.
  endif
endforeach

simulator_linkage = {
  'link_args': ['-Wl,--version-script=' + meson.current_source_dir() / 'exports.map', '-Wl,-Bsymbolic-functions'],
  'link_depends': files('exports.map'),
  'dependencies': [fmt_dep, drawing_dep, threads_dep, dl_dep],
}
