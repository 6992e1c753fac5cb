source_line_sources = files('source_lines/sources.cpp', 'source_lines/subscript_text.cpp', 'source_lines/user_images.cpp')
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
  'kernel/non_finite.cpp',
  'kernel/race_remedies.cpp',
  'kernel/races.cpp',
  'kernel/subscripts.cpp',
  'kernel/tiles.cpp',
  'kernel/undefined_values.cpp',
)
