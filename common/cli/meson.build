cli11_dep = dependency('CLI11', method: 'pkg-config', include_type: 'system', required: false)
if not cli11_dep.found() and cpp.has_header('CLI/CLI.hpp', required: true)
  cli11_dep = declare_dependency()
endif

cli_sources = files(
  'bench.cpp',
  'check.cpp',
  'checking.cpp',
  'console.cpp',
  'doctor.cpp',
  'fingerprint.cpp',
  'grade.cpp',
  'hint.cpp',
  'init.cpp',
  'keyboard.cpp',
  'list.cpp',
  'picture_offer.cpp',
  'progress.cpp',
  'report_file.cpp',
  'reset.cpp',
  'run.cpp',
  'watch.cpp',
  'workbook.cpp',
)
cli_needs = [toolchain_dep, fmt_dep, matrix_market_dep]
cli_dep = declare_dependency(
  link_with: static_library('cli', cli_sources, dependencies: cli_needs, override_options: in_one_piece),
  dependencies: toolchain_dep,
)
pieces += cli_sources
