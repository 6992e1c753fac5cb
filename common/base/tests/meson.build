# The `main` of every part's tests.
test_main_lib = static_library('test_main', 'test_main.cpp', dependencies: doctest_dep, build_by_default: false)
test_main_dep = declare_dependency(link_with: test_main_lib, dependencies: doctest_dep)

base_test_sources = files('layout_test.cpp', 'process_test.cpp', 'unicode_test.cpp')
base_tests = executable('base_tests', base_test_sources, dependencies: [base_dep, test_main_dep], build_by_default: false)
test('base', base_tests, workdir: source_root / 'common', suite: 'unit', timeout: 300)
