lacks_libarchive = grader_is_built ? '' : 'libarchive is not installed'
lacks_sandbox = grader_confines ? lacks_libarchive : 'bubblewrap is not installed, or may not make namespaces here'
lacks_slurm = lacks_sandbox
foreach name : ['munged', 'slurmctld', 'slurmd', 'sbatch']
  if not find_program(name, dirs: '/usr/sbin', required: false).found()
    lacks_slurm = 'Slurm is not installed: there is no ' + name
  endif
endforeach

skip = ['-c', 'echo "1..0 # SKIP $0"']

if grader_is_built
  fixtures_dep = declare_dependency(
    link_with: static_library('grader_fixtures', 'fixtures.cpp', dependencies: [intake_dep, json_dep], kwargs: on_demand),
    dependencies: intake_dep,
  )
  intake_tests = executable(
    'intake_tests',
    'platforms_test.cpp',
    'uploads_test.cpp',
    dependencies: [fixtures_dep, test_main_dep],
    kwargs: on_demand,
  )
  grader_tests = executable(
    'grader_tests',
    'confinement_test.cpp',
    'grading_test.cpp',
    'slurm_test.cpp',
    'tricks_test.cpp',
    dependencies: [fixtures_dep, judging_dep, test_main_dep],
    kwargs: on_demand,
  )
  executable('grader_benchmark', 'benchmark.cpp', dependencies: [fixtures_dep, judging_dep], kwargs: on_demand)
  test('grader/intake', intake_tests, suite: 'unit', timeout: 900)
else
  test('grader/intake', bash, args: skip + [lacks_libarchive], protocol: 'tap', suite: 'unit')
endif

# Slurm listens on the address of the machine's name.
as_localhost = ['--dev-bind', '/', '/', '--die-with-parent', '--unshare-uts', '--hostname', 'localhost']

# The grader builds the checks that it needs.
foreach name, lacks : {
  'confinement': lacks_sandbox,
  'refusals': lacks_libarchive,
  'grading': lacks_sandbox,
  'tricks': lacks_sandbox,
  'mex': lacks_octave != '' ? lacks_octave : lacks_sandbox,
  'slurm': lacks_slurm,
}
  if lacks == ''
    test(
      'grader/' + name,
      name == 'slurm' ? bubblewrap : grader_tests,
      args: (name == 'slurm' ? as_localhost + [grader_tests] : []) + ['--test-suite=' + name],
      depends: grader_needs + [simulator_with_libraries, mock_driver],
      suite: 'slow',
      timeout: 900,
    )
  else
    test('grader/' + name, bash, args: skip + [lacks], protocol: 'tap', suite: 'slow')
  endif
endforeach
