tracing_sources = files(
  'arrays.cpp',
  'dead_stores.cpp',
  'scalars.cpp',
  'source_map.cpp',
  'step_log.cpp',
  'tracer.cpp',
  'variables.cpp',
)
