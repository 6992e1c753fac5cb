photo_lib = static_library(
  'photo',
  'photo.cpp',
  include_directories: common_include,
  pic: true,
  build_by_default: false,
)

# `--picture` installs these libraries and builds the decoder when it is first used.
image_deps = []
foreach name, library : {'libpng': ['png', 'png.h'], 'libjpeg': ['jpeg', 'jpeglib.h']}
  dep = dependency(name, method: 'pkg-config', include_type: 'system', required: false)
  image_deps += dep.found() ? dep : cpp.find_library(library[0], has_headers: library[1], required: false)
endforeach
pictures_are_read = image_deps[0].found() and image_deps[1].found()

if pictures_are_read
  decoder_dep = declare_dependency(
    link_with: static_library(
      'picture_decoder',
      'decode.cpp',
      'decode_jpeg.cpp',
      'decode_png.cpp',
      include_directories: common_include,
      dependencies: image_deps,
      link_with: photo_lib,
      build_by_default: false,
    ),
    include_directories: common_include,
    dependencies: image_deps,
  )
  executable('warpbook-picture', 'main.cpp', dependencies: decoder_dep, build_by_default: false)
  test(
    'pictures',
    executable(
      'pictures_test',
      'tests/pictures_test.cpp',
      dependencies: [decoder_dep, test_main_dep],
      kwargs: on_demand,
    ),
    suite: 'unit',
  )
else
  test('pictures', bash, args: ['-c', 'echo "libpng or libjpeg is not installed."; exit 77'], suite: 'unit')
endif
