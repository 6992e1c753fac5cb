ptx_sources = files(
  'debug_info.cpp',
  'declaration.cpp',
  'dwarf.cpp',
  'fat_binary.cpp',
  'lexer.cpp',
  'module.cpp',
  'parse_body.cpp',
  'parse_module.cpp',
  'source_type.cpp',
)
