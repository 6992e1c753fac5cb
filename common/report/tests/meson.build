report_test_sources = files(
  'bench_test.cpp',
  'cause_test.cpp',
  'channel_test.cpp',
  'html_test.cpp',
  'run_page_test.cpp',
  'stored_test.cpp',
  'verdict_test.cpp',
)
report_tests = executable(
  'report_tests',
  report_test_sources,
  dependencies: [report_dep, json_dep, test_main_dep],
  build_by_default: false,
)
test('report', report_tests, suite: 'unit')
