# Full paths, since the command must also work in a conda environment that is not activated.
toolchain_configuration = {
  'version': meson.project_version(),
  'source_root': meson.project_source_root(),
  'build_root': meson.project_build_root(),
  'cuda_root': cuda_root,
  'cuda_libraries': cuda_library_folder,
  'cuda_version': cuda_version,
  'gpu_codes': ' '.join(run_command(nvcc, '--list-gpu-code', check: true).stdout().split()),
  'nvcc': nvcc.full_path(),
  'host_compiler': host_compiler,
}
tool_folders = (tools_folder == '' ? [] : [tools_folder]) + [fs.parent(host_compiler)]
foreach tool : ['addr2line', 'ninja', 'nm', 'objcopy']
  # conda names its binary tools after the machine, as in x86_64-conda-linux-gnu-nm.
  conda_name = '@0@-conda-linux-gnu-@1@'.format(host_machine.cpu_family(), tool)
  toolchain_configuration += {tool: find_program(tool, conda_name, dirs: tool_folders).full_path()}
endforeach
configure_file(input: 'configuration.hpp.in', output: 'configuration.hpp', configuration: toolchain_configuration)

toml_dep = dependency('tomlplusplus', method: 'pkg-config', include_type: 'system', required: false)
# The headers alone also do where the library was built by a newer g++ than ours, as on Debian 13.
toml_links = toml_dep.found() and cpp.links('int main() {}', args: '-Wl,--no-as-needed', dependencies: toml_dep)
if not toml_links and cpp.has_header('toml++/toml.h', required: true)
  toml_dep = declare_dependency()
endif

gpu_probe = executable('warpbook-gpu-probe', 'gpu_probe.cpp', dependencies: cpp.find_library('dl', required: false))

toolchain_sources = files(
  'book.cpp',
  'cache.cpp',
  'ceilings.cpp',
  'code.cpp',
  'compile_advice.cpp',
  'compiler.cpp',
  'copy.cpp',
  'diagnostics.cpp',
  'early_exit.cpp',
  'encoding.cpp',
  'execution.cpp',
  'files.cpp',
  'flags.cpp',
  'gpu.cpp',
  'installation.cpp',
  'interrupt.cpp',
  'judge.cpp',
  'linker.cpp',
  'octave.cpp',
  'parallel.cpp',
  'process.cpp',
  'program.cpp',
  'signature.cpp',
  'source.cpp',
  'starter.cpp',
  'workshop.cpp',
)
toolchain_needs = [verdict_dep, toml_dep, threads_dep]
toolchain_dep = declare_dependency(
  link_with: static_library('toolchain', toolchain_sources, dependencies: toolchain_needs, override_options: in_one_piece),
  dependencies: [verdict_dep, threads_dep],
)
pieces += toolchain_sources
pieces_need += toml_dep

mock_driver = shared_library('cuda', 'tests/mock_driver.cpp', soversion: '1', build_by_default: false)
mock_driver_environment = environment()
mock_driver_environment.prepend('LD_LIBRARY_PATH', meson.current_build_dir())

toolchain_test_sources = files(
  'tests/book_test.cpp',
  'tests/compile_advice_test.cpp',
  'tests/compiler_test.cpp',
  'tests/gpu_test.cpp',
  'tests/process_test.cpp',
  'tests/source_test.cpp',
)
pieces += toolchain_test_sources
test(
  'toolchain',
  executable(
    'toolchain_tests',
    toolchain_test_sources,
    dependencies: [toolchain_dep, test_main_dep],
    kwargs: on_demand_in_one_piece,
  ),
  depends: [gpu_probe, mock_driver],
  env: mock_driver_environment,
  suite: 'unit',
  timeout: 300,
)
