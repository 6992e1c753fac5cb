wording_sources = files(
  'order_wording.cpp',
  'pitch_wording.cpp',
  'race_wording.cpp',
  'sources.cpp',
  'tile_wording.cpp',
  'wording.cpp',
)
