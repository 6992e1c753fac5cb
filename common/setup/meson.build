# Flags for editors on the learner's files, which are no Meson targets. .clangd points here.
editor_flags = cuda_root == '/usr' ? [] : ['--cuda-path=' + cuda_root]

# Only editors, linters and tests need these: the command itself looks for Octave when it runs.
octave_flags = []
mkoctfile = find_program('mkoctfile', dirs: tools_folder == '' ? [] : [tools_folder], required: false)
if mkoctfile.found()
  octave_home = {'OCTAVE_HOME': fs.parent(fs.parent(mkoctfile.full_path()))}
  octave_headers = run_command(mkoctfile, '--print', 'OCTINCLUDEDIR', env: octave_home, check: false).stdout().strip()
  octave_flags += octave_headers != '' and fs.is_dir(octave_headers) ? ['-isystem' + octave_headers] : []
endif
lacks_octave = octave_flags.length() > 0 ? '' : 'GNU Octave is not installed: `make octave` installs it'

configure_file(
  input: 'compile_flags.txt.in',
  output: 'compile_flags.txt',
  configuration: {
    'chapters': meson.project_source_root() / 'chapters',
    'stand_ins': meson.current_build_dir(),
    'toolkit_flags': '\n'.join(editor_flags + cuda_flags + octave_flags),
  },
)
# Clang includes these in every CUDA file, though CUDA 12 dropped the first and the second comes with cuRAND.
foreach header : ['texture_fetch_functions.h', 'curand_mtgp32_kernel.h']
  configure_file(output: header, configuration: configuration_data())
endforeach

foreach topic, suite : {'toolkit': 'unit', 'install': 'slow', 'build': 'slow', 'prefix': 'slow'}
  test('setup/' + topic, bash, args: files('tests' / topic + '_test.sh'), suite: suite, timeout: 300)
endforeach
test('setup/update', bash, args: files('tests/update_test.sh'), protocol: 'tap', suite: 'unit')
foreach source : ['package', 'clone']
  test(
    'setup/installed-from-' + source,
    bash,
    args: [files('tests/installed_test.sh'), source],
    protocol: 'tap',
    suite: 'slow',
    is_parallel: false,
    timeout: 0,
  )
endforeach
