source_line_sources = files('source_lines/sources.cpp')
wording_sources = files(
  'buffer.cpp',
  'copies.cpp',
  'other_device.cpp',
  'phrases.cpp',
  'pitched_rows.cpp',
  'host/bad_pointers.cpp',
  'host/leaks.cpp',
  'host/stream_order.cpp',
  'kernel/bad_addresses.cpp',
  'kernel/bad_waits.cpp',
  'kernel/races.cpp',
  'kernel/tiles.cpp',
  'kernel/undefined_values.cpp',
)
