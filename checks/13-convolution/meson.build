# The comparisons and pictures that this chapter's checks share. Each check's library takes in all of it.
filter_support = static_library(
  'filter_support',
  'support/filtering.cpp',
  'support/showing.cpp',
  include_directories: [common_include, chapter_include],
  dependencies: [doctest_dep, cuda_dep],
  override_options: ['debug=false', 'optimization=3'],  # So that the CPU reference is vectorised.
  build_by_default: false,
)
support = [filter_support] + own_picture_libs

test(
  'filter-support',
  executable(
    'filter_support_test',
    'support/spot_check_test.cpp',
    include_directories: chapter_include,
    dependencies: test_main_dep,
    kwargs: on_demand,
  ),
  suite: 'unit',
)
