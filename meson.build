project(
  'warpbook',
  'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'optimization=2', 'debug=false', 'warning_level=2'],
)

fs = import('fs')
cpp = meson.get_compiler('cpp')

# nvcc is driven by common/toolchain, not by Meson, so all the build needs is to know where the toolkit is.
bash = find_program('bash')
toolkit_search = run_command(bash, files('common/setup/toolkit.sh'), get_option('nvcc'), check: false)
if toolkit_search.returncode() != 0
  error(toolkit_search.stderr().strip())
endif
toolkit = toolkit_search.stdout().split('\n')
nvcc = find_program(toolkit[0])
cuda_version = toolkit[1]
cuda_root = toolkit[2]
cuda_library_folder = toolkit[3]

cuda_flags = []
foreach folder : [cuda_root / 'include', cuda_root / 'include/cccl']
  # Debian's headers are in /usr/include, and naming that folder breaks the C++ library's #include_next.
  if fs.is_dir(folder) and folder != '/usr/include'
    cuda_flags += '-isystem' + folder
  endif
endforeach
cuda_dep = declare_dependency(compile_args: cuda_flags)

# For nvcc's -ccbin, since the default g++ may be one that it refuses. The first word may be ccache.
host_compiler = find_program(cpp.cmd_array()[-1]).full_path()
tools_folder = get_option('tools_folder')

# Each library is taken from pkg-config, or else as loose headers that the compiler can see.
libraries = {
  'doctest': {'header': 'doctest/doctest.h'},
  'fmt': {'header': 'fmt/format.h', 'loose_flags': ['-DFMT_HEADER_ONLY']},
  'nlohmann_json': {'header': 'nlohmann/json.hpp'},
}
found = {}
foreach name, library : libraries
  dep = dependency(name, method: 'pkg-config', include_type: 'system', required: false)
  loose_flags = library.get('loose_flags', [])
  if not dep.found() and cpp.has_header(library['header'], required: true)
    dep = declare_dependency(compile_args: loose_flags)
  elif loose_flags.length() > 0 and not cpp.links('int main() {}', args: '-Wl,--no-as-needed', dependencies: dep)
    # It was built by a newer g++ than the one that nvcc accepts, as on Debian 13.
    dep = declare_dependency(dependencies: dep.partial_dependency(compile_args: true), compile_args: loose_flags)
  endif
  found += {name: dep}
endforeach
doctest_dep = found['doctest']
fmt_dep = found['fmt']
json_dep = found['nlohmann_json']
threads_dep = dependency('threads')

# Time limits catch a test that hangs, and must not catch a slow machine.
add_test_setup('patient', timeout_multiplier: 4, is_default: true)

# Most of a build goes on reading the same headers again and again, and most of the code spends its own time waiting
# for nvcc. So a target is unoptimised and compiled as one file where it can be, and adds its sources to `pieces`.
in_one_piece = ['optimization=0', 'unity=on', 'unity_size=100']
on_demand = {'override_options': ['optimization=0'], 'build_by_default': false}
on_demand_in_one_piece = on_demand + {'override_options': in_one_piece}
pieces = []
pieces_need = [cuda_dep, doctest_dep, fmt_dep, json_dep]

subdir('common')
subdir('common/setup')
subdir('common/site')

# Here, so that it is build/warpbook.
warpbook = executable(
  'warpbook',
  'common/cli/main.cpp',
  dependencies: [cli_dep, cli11_dep],
  link_depends: gpu_probe,
  override_options: ['optimization=0'],
)

subdir('checks')
subdir('common/cli/tests')
subdir('common/simulator/tests')

# Nothing builds this. It gives clangd and clang-tidy each piece's flags, and clang-tidy shows that each compiles alone.
static_library(
  'pieces_by_file',
  pieces,
  include_directories: ['common', 'checks'],
  dependencies: pieces_need,
  kwargs: on_demand,
)
