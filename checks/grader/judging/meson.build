warden = executable(
  'warpbook-warden',
  'warden.cpp',
  include_directories: [grader_include, common_include],
  build_by_default: false,
)

judging_needs = [intake_dep, cli_dep, json_dep]
judging_sources = files(
  'confinement.cpp',
  'examiner.cpp',
  'marking.cpp',
  'mounts.cpp',
  'progress.cpp',
  'slurm.cpp',
  'store.cpp',
)
pieces += judging_sources
judging_dep = declare_dependency(
  link_with: static_library(
    'grader_judging',
    judging_sources,
    dependencies: judging_needs,
    kwargs: on_demand_in_one_piece,
  ),
  dependencies: judging_needs,
)
