# The book's own tests. None depends on what the learner has done to a starter.
book_test_sources = files(
  'faults.cpp',
  'gpu_trials.cpp',
  'known_answers.cpp',
  'mutator.cpp',
  'quotes.cpp',
  'survivors.cpp',
  'trial.cpp',
)
pieces += book_test_sources
book_tests_dep = declare_dependency(
  link_with: static_library(
    'book_tests',
    book_test_sources,
    dependencies: [toolchain_dep, json_dep, toml_dep],
    kwargs: on_demand_in_one_piece,
  ),
  dependencies: toolchain_dep,
)

book = executable('book', 'book.cpp', dependencies: book_tests_dep, kwargs: on_demand)
mutants = executable('mutants', 'mutants.cpp', dependencies: book_tests_dep, kwargs: on_demand)

test(
  'book-tests',
  executable(
    'faults_test',
    'faults_test.cpp',
    'mutator_test.cpp',
    dependencies: [book_tests_dep, test_main_dep],
    kwargs: on_demand,
  ),
  suite: 'unit',
)

test(
  'mistakes-page',
  executable(
    'mistakes_test',
    'mistakes_test.cpp',
    dependencies: [toolchain_dep, json_dep, test_main_dep],
    kwargs: on_demand,
  ),
  suite: 'slow',
  depends: [warpbook, simulator_lib],
  timeout: 300,
)

test('book-lists', book, args: 'lists', protocol: 'tap', suite: 'unit')

foreach chapter, checks : checks_of
  foreach suite, what : {'book': 'solutions', 'slow': 'answers'}
    test(
      '@0@-@1@'.format(what, chapter),
      book,
      args: [what, chapter],
      protocol: 'tap',
      suite: suite,
      depends: [checks, warpbook, harness_lib, simulator_lib],
      is_parallel: false,  # It uses every core itself.
      timeout: 0,  # `warpbook` has its own limits.
    )
  endforeach
endforeach
