judge_sources = files(
  'answer_build.cpp',
  'answer_text.cpp',
  'card_limits.cpp',
  'check_data.cpp',
  'check_run.cpp',
  'checks.cpp',
  'early_exit.cpp',
  'judge.cpp',
  'judging_run.cpp',
  'program.cpp',
  'project.cpp',
  'signature.cpp',
  'simulation.cpp',
  'speed/ceilings.cpp',
  'speed/estimates.cpp',
  'speed/cards.cpp',
)
judge_lib = static_library('judge', judge_sources, dependencies: [book_dep, toolchain_dep])
judge_dep = declare_dependency(link_with: judge_lib, dependencies: [book_dep, toolchain_dep])
