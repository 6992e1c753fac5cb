formats_tests = executable(
  'formats_tests',
  files('matrix_market_test.cpp', 'pictures_test.cpp'),
  dependencies: [picture_decoder_dep, test_main_dep],
  build_by_default: false,
)
test('formats', formats_tests, suite: 'unit')

fuzz_targets += declare_dependency(sources: 'fuzz_targets.cpp', dependencies: picture_decoder_dep)
