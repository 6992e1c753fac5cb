authoring_sources = files(
  'book_test_run.cpp',
  'faults.cpp',
  'gpu_trials.cpp',
  'known_answers.cpp',
  'new_exercise.cpp',
  'quotes.cpp',
  'trial.cpp',
)
authoring_lib = static_library('authoring', authoring_sources, dependencies: [judge_dep, json_dep, toml_dep])
authoring_dep = declare_dependency(link_with: authoring_lib, dependencies: judge_dep)

mutation_lib = static_library(
  'mutation',
  files('mutator.cpp', 'survivors.cpp'),
  dependencies: [authoring_dep, json_dep, toml_dep],
  build_by_default: false,
)
mutation_dep = declare_dependency(link_with: mutation_lib, dependencies: authoring_dep)
executable('mutants', 'mutants.cpp', dependencies: mutation_dep, build_by_default: false)

subdir('figures')
