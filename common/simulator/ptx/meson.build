ptx_sources = files(
  'debug_info.cpp',
  'declaration.cpp',
  'fat_binary.cpp',
  'lexer.cpp',
  'module.cpp',
  'parse_body.cpp',
  'parse_module.cpp',
)
