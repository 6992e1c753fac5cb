simulator_test_sources = files(
  '../counters/tests/counters_test.cpp',
  '../detectors/tests/detector_test.cpp',
  '../detectors/tests/races_test.cpp',
  '../tracing/tests/tracing_test.cpp',
  '../estimate/tests/estimate_test.cpp',
  '../wording/tests/phrases_test.cpp',
  '../machine/tests/machine_test.cpp',
  '../ptx/tests/parser_test.cpp',
)
# The programs below run in the fastest simulator that the processor has, so these run in the plainest.
simulator_tests = executable(
  'simulator_tests',
  simulator_test_sources,
  link_whole: simulator_machine,
  dependencies: [test_main_dep, fmt_dep, channel_dep],
  build_by_default: false,
)
test('simulator', simulator_tests, args: '--test-suite-exclude=long', suite: 'unit', timeout: 300)
# Each of these runs for millions of instructions, which takes minutes under the sanitizers.
test('simulator/long', simulator_tests, args: '--test-suite=long', suite: 'slow', timeout: 300)

programs_test = executable(
  'programs_test',
  'programs_test.cpp',
  cpp_args: [
    '-DWARPBOOK_COMMAND="@0@"'.format(warpbook.full_path()),
    '-DPROGRAMS_SOURCE="@0@"'.format(meson.current_source_dir() / 'programs'),
    '-DPROGRAMS_BUILD="@0@"'.format(meson.current_build_dir()),
  ],
  dependencies: [test_main_dep, judge_dep, json_dep],
  build_by_default: false,
)

foreach folder : ['correct', 'devices-and-pools', 'kernels', 'libraries', 'streams-and-pitch']
  test(
    'programs-' + folder,
    programs_test,
    args: '--test-case=' + folder,
    depends: warpbook,
    suite: 'slow',
    is_parallel: false,  # It uses every core itself.
    timeout: 1800,
  )
endforeach

test(
  'library-mistakes',
  executable(
    'library_mistakes_test',
    '../libraries/tests/mistakes_test.cpp',
    cpp_args: '-DSIMULATOR_SOURCE="@0@"'.format(fs.parent(meson.current_source_dir())),
    dependencies: [test_main_dep, judge_dep],
    build_by_default: false,
  ),
  depends: warpbook,
  suite: 'slow',
  is_parallel: false,
  timeout: 900,
)

subdir('conformance')

fuzz_targets += declare_dependency(sources: 'fuzz_targets.cpp', dependencies: common_dep, link_with: ptx_lib)
