# The cases and rules that this chapter's checks share. Each check's library takes in all of it.
support = [
  static_library(
    'product_support',
    'support/product.cpp',
    'support/product_rules.cpp',
    include_directories: [common_include, chapter_include],
    dependencies: [doctest_dep, cuda_dep],
    override_options: ['debug=false', 'optimization=3'],  # So that the CPU reference is vectorised.
    build_by_default: false,
  ),
]

test(
  'product-support',
  executable(
    'product_support_test',
    'support/spot_check_test.cpp',
    include_directories: chapter_include,
    dependencies: test_main_dep,
    kwargs: on_demand,
  ),
  suite: 'unit',
)
