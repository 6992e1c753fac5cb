# What checks use. It goes into the harness's library.
formats_sources = files(
  'matrix_market/entries.cpp',
  'matrix_market/header.cpp',
  'matrix_market/lines.cpp',
  'matrix_market/matrix_market.cpp',
  'pictures/photo.cpp',
)
formats_lib = static_library('formats', formats_sources, dependencies: common_dep, pic: true, override_options: optimised)
formats_dep = declare_dependency(link_with: formats_lib, dependencies: common_dep)

# What the grader uses.
uploads_lib = static_library('uploads', files('file_entries.cpp', 'sheet.cpp', 'zip_writer.cpp'), dependencies: [base_dep, archive_dep])
uploads_dep = declare_dependency(link_with: uploads_lib)

picture_decoder_lib = static_library(
  'picture_decoder',
  files('pictures/decode.cpp', 'pictures/decode_jpeg.cpp', 'pictures/decode_png.cpp'),
  dependencies: [formats_dep, png_dep, jpeg_dep],
  override_options: optimised,
)
picture_decoder_dep = declare_dependency(link_with: picture_decoder_lib, dependencies: [formats_dep, png_dep, jpeg_dep])
