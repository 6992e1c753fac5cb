# The program behind `make figures`.
figures_sources = files(
  'accuracy.cpp',
  'blocks.cpp',
  'chart.cpp',
  'fields.cpp',
  'measurements.cpp',
  'pages.cpp',
  'plots.cpp',
  'tables.cpp',
)
figures_lib = static_library('figures', figures_sources, dependencies: [judge_dep, fmt_dep, json_dep], build_by_default: false)
figures_dep = declare_dependency(link_with: figures_lib, dependencies: [judge_dep, fmt_dep])
figures = executable('figures', 'main.cpp', dependencies: figures_dep, build_by_default: false)
