# How this chapter's checks call an answer. It needs no Octave to compile.
support = static_library(
  'mex_support',
  'support/workspace.cpp',
  include_directories: common_include,
  dependencies: [doctest_dep, cuda_dep],
  override_options: ['debug=false'],
  build_by_default: false,
)

if lacks_octave == ''
  # Nothing links this: it has the bridge compiled with our warnings, and gives clangd and clang-tidy its flags.
  static_library(
    'octave_bridge_by_file',
    '../../common/harness/octave_bridge.cpp',
    include_directories: common_include,
    cpp_args: octave_flags,
    build_by_default: false,
  )
  test(
    'octave',
    executable(
      'octave_test',
      'support/octave_test.cpp',
      dependencies: [toolchain_dep, test_main_dep],
      kwargs: on_demand,
    ),
    depends: [warpbook, harness_lib, simulator_lib],
    suite: 'slow',
    timeout: 900,
  )
else
  test('octave', bash, args: ['-c', 'echo "1..0 # SKIP $0"', lacks_octave], protocol: 'tap', suite: 'slow')
endif
