judge_tests = executable(
  'judge_tests',
  files('timing_barrier_test.cpp'),
  dependencies: [judge_dep, test_main_dep],
  build_by_default: false,
)
test('judge', judge_tests, suite: 'unit')

fuzz_targets += declare_dependency(sources: 'fuzz_targets.cpp', dependencies: judge_dep)
