# It goes into the simulator and the harness.
drawing_lib = static_library(
  'drawing',
  files('drawing.cpp'),
  dependencies: common_dep,
  pic: true,
  gnu_symbol_visibility: 'inlineshidden',
)
drawing_dep = declare_dependency(link_with: drawing_lib, dependencies: channel_dep)
