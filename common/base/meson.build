configure_file(
  input: 'configuration.hpp.in',
  output: 'configuration.hpp',
  configuration: {
    'version': meson.project_version(),
    'source_from_build': source_from_build,
    'nvcc': uses_environment ? nvcc.replace(environment_root + '/', '.env/') : nvcc,
    'host_compiler': host_compiler.replace(environment_root + '/', '.env/'),
    'cuda_major_version': cuda_version.split('.')[0],
  },
)

base_sources = files(
  'encoding.cpp',
  'files.cpp',
  'installation.cpp',
  'interrupt.cpp',
  'parallel.cpp',
  'process.cpp',
  'strings.cpp',
  'unicode.cpp',
)
base_lib = static_library('base', base_sources, dependencies: [common_dep, threads_dep, text_deps])
base_dep = declare_dependency(link_with: base_lib, dependencies: [common_dep, threads_dep])
