grader_output_tests = executable(
  'grader_output_tests',
  files('gradebook_test.cpp', 'outputs_test.cpp'),
  dependencies: [grader_dep, json_dep, test_main_dep],
  build_by_default: false,
)
test('grader/outputs', grader_output_tests, suite: 'unit')

scoring_tests = executable(
  'scoring_tests',
  'credit_test.cpp',
  'scoring_test.cpp',
  dependencies: [grader_dep, test_main_dep],
  build_by_default: false,
)
test('grader/scoring', scoring_tests, suite: 'unit')

sample_class = executable('sample-class', 'sample_class.cpp', dependencies: grader_dep, build_by_default: false)
test('grader/page', bash, args: [files('page_test.sh'), sample_class], protocol: 'tap', suite: 'slow', timeout: 300)

fuzz_targets += declare_dependency(sources: 'fuzz_targets.cpp', dependencies: grader_dep)

if not has_whole_book
  subdir_done()
endif

fixtures_dep = declare_dependency(
  link_with: static_library('grader_fixtures', 'fixtures.cpp', dependencies: [grader_dep, archive_dep, json_dep], build_by_default: false),
  dependencies: [grader_dep, archive_dep],
)
test(
  'grader/intake',
  executable(
    'intake_tests',
    'companions_test.cpp',
    'owners_test.cpp',
    'platforms_test.cpp',
    'uploads_test.cpp',
    dependencies: [fixtures_dep, test_main_dep],
    build_by_default: false,
  ),
  depends: gpu_probe,
  suite: 'unit',
  timeout: 900,
)
executable('grader_benchmark', 'benchmark.cpp', dependencies: fixtures_dep, build_by_default: false)

bubblewrap = find_program('bwrap', source_root / '.env/bin/bwrap', source_root / '.env-bubblewrap/bin/bwrap', required: false)
can_confine = (
  bubblewrap.found()
  and run_command(bubblewrap, '--unshare-all', '--ro-bind', '/', '/', '--proc', '/proc', 'true', check: false).returncode() == 0
)
lacks_sandbox = can_confine ? '' : 'bubblewrap is not installed, or may not make namespaces here'
lacks_slurm = lacks_sandbox
foreach name : ['munged', 'slurmctld', 'slurmd', 'sbatch']
  if not find_program(name, dirs: '/usr/sbin', required: false).found()
    lacks_slurm = 'Slurm is not installed: there is no ' + name
  endif
endforeach

grader_test_sources = files('additions_test.cpp', 'confinement_test.cpp', 'grading_test.cpp', 'self_test_test.cpp', 'slurm_test.cpp', 'tricks_test.cpp')
grader_tests = executable(
  'grader_tests',
  grader_test_sources,
  dependencies: [fixtures_dep, test_main_dep],
  build_by_default: false,
)

# Slurm listens on the address of the machine's name.
as_localhost = ['--dev-bind', '/', '/', '--die-with-parent', '--unshare-uts', '--hostname', 'localhost']

foreach name, lacks : {
  'confinement': lacks_sandbox,
  'refusals': '',
  'grading': lacks_sandbox,
  'additions': lacks_sandbox,
  'self-test': lacks_sandbox,
  'tricks': lacks_sandbox,
  'mex': lacks_octave != '' ? lacks_octave : lacks_sandbox,
  'slurm': lacks_slurm,
  'example-term': lacks_sandbox,
  'example-walk': lacks_sandbox,
  'example-gradescope': lacks_sandbox,
}
  slow = {'depends': [warpbook, mock_driver], 'suite': 'slow', 'timeout': 900}
  if lacks != ''
    test('grader/' + name, bash, args: skip + [lacks], protocol: 'tap', suite: 'slow')
  elif name.startswith('example-')
    test('grader/' + name, bash, args: [files(name.split('-')[1] + '_test.sh'), warpbook], protocol: 'tap', kwargs: slow)
  elif name == 'slurm'
    test('grader/' + name, bubblewrap, args: as_localhost + [grader_tests, '--test-suite=slurm'], kwargs: slow)
  else
    test('grader/' + name, grader_tests, args: '--test-suite=' + name, kwargs: slow)
  endif
endforeach
