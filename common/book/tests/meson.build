book_tests = executable(
  'book_tests',
  'book_test.cpp',
  dependencies: [book_dep, test_main_dep],
  build_by_default: false,
)
test('book', book_tests, depends: gpu_probe, suite: 'unit')
