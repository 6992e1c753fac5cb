test(
  'authoring',
  executable('faults_test', 'faults_test.cpp', 'mutator_test.cpp', dependencies: [mutation_dep, test_main_dep], build_by_default: false),
  depends: gpu_probe,
  suite: 'unit',
)

test(
  'mistakes-page',
  executable(
    'mistakes_test',
    'build_errors_test.cpp',
    'mistakes_test.cpp',
    dependencies: [judge_dep, json_dep, test_main_dep],
    build_by_default: false,
  ),
  depends: warpbook,
  suite: 'slow',
  timeout: 300,
)

figures_tests = executable(
  'figures_tests',
  'figures_test.cpp',
  dependencies: [figures_dep, test_main_dep],
  build_by_default: false,
)
test('figures', figures_tests, suite: 'unit')
if has_whole_book
  test('figures-up-to-date', figures, args: 'check', depends: gpu_probe, workdir: source_root, suite: 'unit')
endif

foreach topic : ['handout'] + (has_whole_book ? ['site'] : [])
  test('site/' + topic, bash, args: files(topic + '_test.sh'), protocol: 'tap', suite: 'slow', timeout: 600)
endforeach
