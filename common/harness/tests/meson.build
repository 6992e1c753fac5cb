harness_scenarios = executable(
  'scenarios',
  'scenarios.cpp',
  dependencies: [common_dep, cuda_dep, doctest_dep],
  link_with: [harness_lib, simulators[0]],
  build_by_default: false,
)

fake_gpu_dep = declare_dependency(
  link_whole: static_library('fake_gpu', 'fake_gpu.cpp', dependencies: [common_dep, cuda_dep, doctest_dep], build_by_default: false),
  dependencies: harness_dep,
)

harness_test_sources = files(
  'buffers_test.cpp',
  'compare_text_test.cpp',
  'comparison_test.cpp',
  'explanation_test.cpp',
  'inputs_test.cpp',
  'library_rules_test.cpp',
  'matrices_test.cpp',
  'rules_test.cpp',
  'stream_rules_test.cpp',
  'timing_test.cpp',
  'whole_check_test.cpp',
)
harness_test = executable(
  'harness_test',
  harness_test_sources,
  dependencies: [fake_gpu_dep, test_main_dep],
  build_by_default: false,
)

test('harness', harness_test, args: '--source-file-exclude=*whole_check_test.cpp', suite: 'unit')

# No unit test, since .ci/sanitize runs those: the simulator's library has its own malloc, as AddressSanitizer does.
test(
  'harness-in-simulator',
  harness_test,
  args: '--source-file=*whole_check_test.cpp',
  env: {'HARNESS_SCENARIOS': harness_scenarios.full_path()},
  depends: harness_scenarios,
  suite: 'book',
)
