subdir('outputs')

grader_sources = files(
  'grade.cpp',
  'intake/answer_finder.cpp',
  'intake/download_layout.cpp',
  'intake/intake.cpp',
  'intake/matching.cpp',
  'intake/rosters.cpp',
  'judging/class_judging.cpp',
  'judging/confined_judge.cpp',
  'judging/confinement.cpp',
  'judging/mounts.cpp',
  'judging/progress_meter.cpp',
  'judging/slurm.cpp',
  'judging/store.cpp',
  'outputs/bundle.cpp',
  'outputs/class_page.cpp',
  'outputs/feedback.cpp',
  'outputs/folder.cpp',
  'outputs/gradebook.cpp',
  'outputs/gradebook_layout.cpp',
  'outputs/grades.cpp',
  'outputs/gradescope.cpp',
  'outputs/labels.cpp',
  'outputs/outputs.cpp',
  'outputs/statistics.cpp',
  'scoring/moment.cpp',
  'scoring/rubric.cpp',
  'scoring/score.cpp',
  'scoring/user_file.cpp',
)
grader_lib = static_library('grader', grader_sources, dependencies: [judge_dep, uploads_dep, fmt_dep, json_dep, toml_dep, yaml_dep])
grader_dep = declare_dependency(link_with: grader_lib, dependencies: [judge_dep, uploads_dep, fmt_dep])
