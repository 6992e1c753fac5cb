matrix_market_lib = static_library(
  'matrix_market',
  'entries.cpp',
  'header.cpp',
  'lines.cpp',
  'matrix_market.cpp',
  include_directories: common_include,
  pic: true,
  build_by_default: false,
)
matrix_market_dep = declare_dependency(link_with: matrix_market_lib, include_directories: common_include)

test(
  'matrix-market',
  executable(
    'matrix_market_test',
    'tests/matrix_market_test.cpp',
    dependencies: [matrix_market_dep, test_main_dep],
    kwargs: on_demand,
  ),
  suite: 'unit',
)
