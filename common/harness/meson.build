# These go through every element of a buffer.
harness_loops = static_library(
  'harness_loops',
  files('buffers/half.cpp', 'buffers/values.cpp', 'compare/comparison.cpp', 'compare/tolerance.cpp'),
  dependencies: [common_dep, cuda_dep],
  pic: true,
  override_options: optimised,
)
harness_sources = files(
  'buffers/allocation.cpp',
  'buffers/buffers.cpp',
  'buffers/cases.cpp',
  'buffers/huge_sizes.cpp',
  'buffers/own_picture.cpp',
  'buffers/picture_file.cpp',
  'buffers/storage.cpp',
  'compare/compare_text.cpp',
  'compare/expect.cpp',
  'compare/explain_gaps.cpp',
  'compare/explain_pattern.cpp',
  'compare/explanation.cpp',
  'compare/naming.cpp',
  'rules/activity_facts.cpp',
  'rules/counters.cpp',
  'rules/coverage.cpp',
  'rules/library_rules.cpp',
  'rules/memory_rules.cpp',
  'rules/overlap_rules.cpp',
  'rules/product_rules.cpp',
  'rules/provenance.cpp',
  'rules/rules.cpp',
  'rules/schedule.cpp',
  'rules/step_order.cpp',
  'rules/stream_rules.cpp',
  'session/device.cpp',
  'session/diagram_collector.cpp',
  'session/process.cpp',
  'session/program.cpp',
  'session/session.cpp',
  'session/text.cpp',
  'session/trial.cpp',
  'timing/benchmark.cpp',
  'timing/stopwatch.cpp',
)
harness_core = static_library('harness_core', harness_sources, dependencies: [common_dep, cuda_dep, png_dep], pic: true)

harness_dep = declare_dependency(
  link_whole: [harness_loops, harness_core, formats_lib],  # Of an inline function, the linker keeps the first copy.
  dependencies: [drawing_dep, cuda_dep, doctest_dep, png_dep, threads_dep, dl_dep],
)

# The library's CUDA symbols stay undefined until a check is linked, with the simulator or with NVIDIA's runtime.
harness_main_sources = files('session/doctest.cpp', 'session/main.cpp', 'session/python_bridge.cpp')
harness_linkage = {
  'dependencies': harness_dep,
  # Otherwise an answer's instrumented copies of inline functions would replace this one's.
  'link_args': ['-Wl,-Bsymbolic-functions', '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map'],
  'link_depends': files('exports.map'),
  'override_options': ['b_lundef=false'],
}

doctest_folder = doctest_dep.get_variable(pkgconfig: 'includedir', default_value: '')
gather_headers = [bash, files('gather_headers.sh'), '@OUTPUT@', '@DEPFILE@', cpp.cmd_array()]
gather_headers += doctest_folder in ['', '/usr/include'] ? [] : ['-isystem', doctest_folder]
