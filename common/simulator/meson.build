# The simulated arithmetic must round exactly as written.
simulator_flags = ['-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math']

foreach folder : ['ptx', 'machine', 'detectors', 'counters', 'wording', 'runtime', 'libraries']
  subdir(folder)
endforeach

simulator_part = {
  'cpp_args': simulator_flags,
  'dependencies': [cuda_dep, fmt_dep, channel_dep],
  'gnu_symbol_visibility': 'inlineshidden',
  'pic': true,
}
ptx_lib = static_library('ptx', ptx_sources, override_options: 'optimization=1', kwargs: simulator_part)
wording_lib = static_library('wording', wording_sources, kwargs: simulator_part)
detectors_lib = static_library('detectors', detectors_sources + counters_sources, override_options: optimised, kwargs: simulator_part)
runtime_lib = static_library('runtime', runtime_sources, kwargs: simulator_part)
libraries_lib = static_library('libraries', libraries_sources, kwargs: simulator_part)
machine_lib = static_library('machine', machine_sources, cpp_pch: 'pch/common.hpp', override_options: ['unity=off', 'optimization=1'], kwargs: simulator_part)

simulator_machine = [machine_lib, ptx_lib, wording_lib, detectors_lib]
simulator_variants = {
  'warpbook_simulator': simulator_machine + [runtime_lib, libraries_lib],
  'warpbook_simulator_avx2': simulator_machine + [runtime_lib, libraries_lib],
}

simulator_linkage = {
  'link_args': ['-Wl,--version-script=' + meson.current_source_dir() / 'exports.map', '-Wl,-Bsymbolic-functions'],
  'link_depends': files('exports.map'),
  'dependencies': [fmt_dep, channel_dep, threads_dep],
}
