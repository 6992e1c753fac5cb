# These run build/warpbook on a small book of their own, whatever state the learner's files are in.
command_tests = executable(
  'command_tests',
  'bad_input_test.cpp',
  'bench_test.cpp',
  'check_test.cpp',
  'help_test.cpp',
  'init_test.cpp',
  'picture_test.cpp',
  'run_test.cpp',
  'sandbox.cpp',
  'workbook_test.cpp',
  dependencies: [toolchain_dep, test_main_dep],
  kwargs: on_demand,
)

command_parts = ['quick', 'check', 'bad-input', 'run']
if pictures_are_read  # Otherwise --picture would set about installing its libraries.
  command_parts += 'picture'
endif

foreach part : command_parts
  test(
    'command/' + part,
    command_tests,
    args: '--test-suite=' + part,
    depends: [warpbook, harness_lib, simulator_lib, mock_driver],
    env: mock_driver_environment,
    suite: 'slow',
    timeout: 900,
  )
endforeach

test(
  'command/page',
  bash,
  args: [files('page_test.sh'), warpbook],
  depends: [harness_lib, simulator_lib],
  protocol: 'tap',
  suite: 'slow',
  timeout: 900,
)
