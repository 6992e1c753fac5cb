project(
  'warpbook',
  'cpp',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  # A newcomer waits for this build, and most of the code spends its time waiting for nvcc. So each target is one
  # unity file, and is optimised only if it asks to be.
  default_options: [
    'cpp_std=c++20',
    'unity=on',
    'unity_size=100',
    'optimization=0',
    'debug=false',
    'b_ndebug=true',
    'warning_level=2',
  ],
)

fs = import('fs')
cpp = meson.get_compiler('cpp')
bash = find_program('bash')
optimised = ['optimization=2']

subdir('common')

# The tool: all of it lies at the top of the build folder, where base/installation.hpp looks.
simulators = []
foreach name, libraries : simulator_variants
  simulators += shared_library(name, link_whole: libraries, kwargs: simulator_linkage)
endforeach
harness_lib = shared_library('warpbook_harness', harness_main_sources, kwargs: harness_linkage)
gpu_probe = executable('warpbook-gpu-probe', 'common/toolchain/gpu_probe.cpp', dependencies: dl_dep)
helpers = [
  gpu_probe,
  executable('warpbook-picture', 'common/formats/pictures/main.cpp', dependencies: picture_decoder_dep),
  executable('warpbook-resource-monitor', 'common/grader/judging/resource_monitor.cpp', dependencies: common_dep),
  custom_target(output: 'headers.stamp', depfile: 'headers.d', command: gather_headers),
]
warpbook = executable('warpbook', cli_sources, dependencies: cli_needs, link_depends: [simulators, harness_lib, helpers])

# Time limits catch a test that hangs, and must not catch a slow machine.
add_test_setup('patient', timeout_multiplier: 4, is_default: true)

# Some of the tool's tests use this book's exercises, which a copy from `init --only` may lack.
has_whole_book = true
foreach id : ['02-indexing/global_index', '02-indexing/rgb_to_gray', '03-bounds-checks/ragged_tail', '16-debugging/bug_slow']
  has_whole_book = has_whole_book and fs.is_file('checks' / id + '.cpp')
endforeach

fuzz_targets = []
foreach part : parts
  if fs.is_file('common' / part / 'tests/meson.build')  # A handout has none.
    subdir('common' / part / 'tests')
  endif
endforeach
if fuzz_targets.length() > 0
  subdir('common/base/tests/fuzzing')
endif
subdir('common/authoring/suites')
