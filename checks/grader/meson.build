# `warpbook grade` builds this program on first use, and hands over to it.
grader_include = include_directories('..')
archive_dep = dependency('libarchive', method: 'pkg-config', include_type: 'system', required: false)
grader_is_built = archive_dep.found()
pieces_need += archive_dep

bubblewrap = find_program('bwrap', dirs: tool_folders, required: false)
grader_confines = (
  bubblewrap.found()
  and run_command(bubblewrap, '--unshare-all', '--ro-bind', '/', '/', '--proc', '/proc', 'true', check: false).returncode() == 0
)

subdir('scoring')
subdir('outputs')

if grader_is_built
  subdir('intake')
  subdir('judging')
  warpbook_grade = executable(
    'warpbook-grade',
    'grade.cpp',
    'main.cpp',
    dependencies: [judging_dep, outputs_dep, cli11_dep],
    link_depends: [gpu_probe, warden],
    kwargs: on_demand,
  )
  grader_needs = [warpbook_grade, harness_lib, simulator_lib]
endif

# A handout has neither.
foreach part : ['tests', 'example']
  if fs.is_file(part / 'meson.build')
    subdir(part)
  endif
endforeach
