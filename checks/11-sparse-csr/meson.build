# The matrices and verdicts that this chapter's checks share. Each check's library takes in all of it.
sparse_support = static_library(
  'sparse_support',
  'support/csr_fault.cpp',
  'support/csr_pictures.cpp',
  'support/matrices.cpp',
  'support/on_device.cpp',
  'support/spmv.cpp',
  include_directories: [common_include, chapter_include],
  dependencies: [doctest_dep, cuda_dep],
  override_options: ['debug=false'],
  build_by_default: false,
)
support = [sparse_support, matrix_market_lib]

test(
  'sparse-support',
  executable(
    'support_test',
    'support/support_test.cpp',
    '../../common/harness/tests/fake_gpu.cpp',
    include_directories: chapter_include,
    link_with: support,
    dependencies: [harness_dep, test_main_dep],
    kwargs: on_demand,
  ),
  suite: 'unit',
)
