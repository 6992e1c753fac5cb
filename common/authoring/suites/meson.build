# The book's tests. Their paths are relative, so that a copy of a built checkout tests its own files.
env = find_program('env')
in_book = ['--chdir', source_from_build, build_from_source / 'warpbook']
whole_machine = {'depends': warpbook, 'is_parallel': false, 'timeout': 0}  # `warpbook` has its own limits.

test('book-lists', env, args: in_book + ['author', 'test', '--tap', '--part=lists'], protocol: 'tap', suite: 'book', depends: warpbook)

lists = cpp.run(
  fs.read('list_exercises.cpp') + 'const char* const chapters_folder = R"path(@0@/chapters)path";'.format(source_root),
  dependencies: toml_dep,
  name: 'reading the lists of exercises',
)
assert(lists.compiled() and lists.returncode() == 0, 'list_exercises.cpp failed: see meson-logs/meson-log.txt.')

foreach line : lists.stdout() == '' ? [] : lists.stdout().strip().split('\n')
  chapter = line.split('/')[0]
  fs.read(source_root / 'chapters' / chapter / 'exercises.toml')  # So that a change to it configures again.

  # Where the list cannot be read, one test of the whole chapter says why.
  foreach name : line.split('/')
    if name != chapter or line == chapter
      check = ['check', '--meson', name == chapter ? chapter : chapter / name]
      test(name, env, args: in_book + check, suite: chapter, verbose: true, kwargs: whole_machine)
    endif
  endforeach

  foreach suite, part : {'book': 'solutions', 'slow': 'answers'}
    proof = ['author', 'test', '--tap', '--part', part, chapter]
    test(part + '-' + chapter, env, args: in_book + proof, protocol: 'tap', suite: suite, kwargs: whole_machine)
  endforeach

  # A chapter's support code may have tests, which get a fake GPU.
  support = source_root / 'checks' / chapter / 'support'
  code = []
  tests = []
  foreach name : run_command('ls', support, check: false).stdout().split()
    if name.endswith('_test.cpp')
      tests += support / name
    elif name.endswith('.cpp')
      code += support / name
    endif
  endforeach
  if tests.length() > 0 and is_variable('fake_gpu_dep')
    like_a_check = {
      'build_by_default': false,
      'override_options': ['unity=off'],  # As the tool compiles them.
      'include_directories': include_directories('../../../chapters', '../../../chapters' / chapter),
      'dependencies': [fake_gpu_dep, test_main_dep],
    }
    support_lib = code.length() > 0 ? static_library('support_' + chapter, code, kwargs: like_a_check) : []
    test(
      'support-' + chapter,
      executable('support_test_' + chapter, tests, link_with: support_lib, kwargs: like_a_check),
      suite: 'unit',
    )
  endif
endforeach
