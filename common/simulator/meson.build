foreach folder : ['ptx', 'machine', 'detectors', 'counters', 'wording', 'runtime', 'libraries']
  subdir(folder)
endforeach

# The simulated arithmetic must round exactly as written.
simulator_flags = ['-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math']
simulator_part = {
  'cpp_args': simulator_flags,
  'dependencies': [cuda_dep, fmt_dep, channel_dep],
  'gnu_symbol_visibility': 'inlineshidden',
  'pic': true,
}
ptx_lib = static_library('ptx', ptx_sources, override_options: 'optimization=1', kwargs: simulator_part)
decoding_lib = static_library('decoding', decoding_sources, override_options: 'optimization=1', kwargs: simulator_part)
runtime_lib = static_library('runtime', runtime_sources, override_options: 'optimization=1', kwargs: simulator_part)
wording_lib = static_library('wording', wording_sources, kwargs: simulator_part)
library_loop_sources = []  # These go through every element.
library_call_sources = []
foreach source : libraries_sources
  if fs.name(source) in ['access.cpp', 'dense.cpp', 'fourier.cpp']
    library_loop_sources += source
  else
    library_call_sources += source
  endif
endforeach
libraries_lib = static_library('libraries', library_call_sources, kwargs: simulator_part)

# One instruction runs for 32 lanes at a time, so wide vectors and a fused multiply-add pay several times over. On
# x86-64 the hot code is therefore built twice, and the command takes the library that the processor can run.
variants = {'': {'override_options': 'optimization=3'}}
if host_machine.cpu_family() == 'x86_64'
  variants = {
    '': {'override_options': 'optimization=2'},
    '_avx2': {'override_options': 'optimization=3', 'cpp_args': simulator_flags + '-march=x86-64-v3'},
  }
endif
simulator_variants = {}
foreach suffix, options : variants
  hot = [
    static_library('execution' + suffix, execution_sources, kwargs: simulator_part + options),
    static_library('detectors' + suffix, detectors_sources, counters_sources, kwargs: simulator_part + options),
  ]
  loops = static_library('library_loops' + suffix, library_loop_sources, kwargs: simulator_part + options)
  # The linker keeps its first copy of an inline function, so the best optimised come first.
  simulator_variants += {'warpbook_simulator' + suffix: [hot, loops, decoding_lib, ptx_lib, runtime_lib, wording_lib, libraries_lib]}
  if suffix == ''
    simulator_machine = [hot, decoding_lib, ptx_lib, wording_lib]  # For tests: the runtime replaces malloc.
  endif
endforeach

simulator_linkage = {
  'link_args': ['-Wl,--version-script=' + meson.current_source_dir() / 'exports.map', '-Wl,-Bsymbolic-functions'],
  'link_depends': files('exports.map'),
  'dependencies': [fmt_dep, channel_dep, threads_dep],
}
