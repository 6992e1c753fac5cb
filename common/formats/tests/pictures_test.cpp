// Pictures as people have them, written here by the libraries' own encoders.
#include <doctest/doctest.h>
#include <png.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>

// It needs <cstdio> before it.
#include <jpeglib.h>

#include "formats/pictures/decode.hpp"

namespace warpbook::pictures {
namespace {

using Bytes = std::vector<std::uint8_t>;
using namespace std::string_literals;

class TemporaryFile {
public:
    explicit TemporaryFile(const std::string& content) { std::ofstream(path, std::ios::binary) << content; }
    ~TemporaryFile() { std::remove(path.c_str()); }

    // Its ending is wrong for every picture here.
    const std::string path =
        std::filesystem::temp_directory_path() / ("warpbook-" + std::to_string(getpid()) + ".gif");
};

Photo decoded(const std::string& content) {
    return read_photo(TemporaryFile(content).path);
}

std::string refusal_of(const std::string& content) {
    try {
        decoded(content);
    } catch (const Refusal& refusal) {
        return refusal.what();
    }
    return "was read";
}

bool says(const std::string& text, const char* words) {
    return text.find(words) != std::string::npos;
}

// One entry before the orientation, as a camera has.
std::string exif(int orientation, bool big_endian) {
    const char value = static_cast<char>(orientation);
    return big_endian ? "MM\0*\0\0\0\x08\0\x02\x01\x0F\0\x02\0\0\0\x02X\0\0\0\x01\x12\0\x03\0\0\0\x01\0"s +
                            value + "\0\0\0\0\0\0"s
                      : "II*\0\x08\0\0\0\x02\0\x0F\x01\x02\0\x02\0\0\0X\0\0\0\x12\x01\x03\0\x01\0\0\0"s +
                            value + "\0\0\0\0\0\0\0"s;
}

struct Png {
    int type = PNG_COLOR_TYPE_RGB;
    int depth = 8;
    Bytes row{};  // Every row is the same.
    int width = 2;
    int height = 1;
    bool interlaced = false;
    std::string exif{};
};

std::string encoded(Png picture) {
    std::string file;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    const auto append = [](png_structp from, png_bytep data, std::size_t size) {
        static_cast<std::string*>(png_get_io_ptr(from))->append(data, data + size);
    };
    png_set_write_fn(png, &file, append, [](png_structp) {});
    png_set_IHDR(png, info, picture.width, picture.height, picture.depth, picture.type,
                 picture.interlaced ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE, 0, 0);
    if (picture.type == PNG_COLOR_TYPE_PALETTE) {
        const std::array<png_color, 2> palette{{{1, 2, 3}, {10, 20, 30}}};
        const png_byte transparent = 0;
        png_set_PLTE(png, info, palette.data(), palette.size());
        png_set_tRNS(png, info, &transparent, 1, nullptr);
    }
    if (!picture.exif.empty())
        png_set_eXIf_1(png, info, picture.exif.size(), reinterpret_cast<png_bytep>(picture.exif.data()));
    png_write_info(png, info);
    if (picture.row.empty()) {
        png_write_chunk(png, reinterpret_cast<png_const_bytep>("IDAT"), nullptr, 0);
    } else {
        std::vector<png_bytep> rows(picture.height, picture.row.data());
        png_write_image(png, rows.data());
        png_write_end(png, nullptr);
    }
    png_destroy_write_struct(&png, &info);
    return file;
}

// 64 × 32, in one colour on the left and another on the right.
struct Jpeg {
    J_COLOR_SPACE given = JCS_RGB;
    J_COLOR_SPACE stored = JCS_YCbCr;
    Bytes left{200, 40, 20};
    Bytes right{10, 90, 250};
    bool progressive = false;
    std::string exif{};
};

std::string encoded(const Jpeg& picture) {
    jpeg_error_mgr errors{};
    jpeg_compress_struct jpeg{};
    jpeg.err = jpeg_std_error(&errors);
    jpeg_create_compress(&jpeg);
    unsigned char* data = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&jpeg, &data, &size);
    jpeg.image_width = 64;
    jpeg.image_height = 32;
    jpeg.input_components = static_cast<int>(picture.left.size());
    jpeg.in_color_space = picture.given;
    jpeg_set_defaults(&jpeg);
    jpeg_set_colorspace(&jpeg, picture.stored);
    jpeg_set_quality(&jpeg, 100, TRUE);
    if (picture.progressive) jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (const std::string& marker : {"http://ns.adobe.com/xap/1.0/\0<x/>"s, "Exif\0\0"s + picture.exif})
        jpeg_write_marker(&jpeg, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(marker.data()),
                          marker.size());
    Bytes row;
    for (int x = 0; x < 64; ++x) {
        for (const std::uint8_t value : x < 32 ? picture.left : picture.right) row.push_back(value);
    }
    for (JSAMPROW pointer = row.data(); jpeg.next_scanline < jpeg.image_height;)
        jpeg_write_scanlines(&jpeg, &pointer, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    std::string file(data, data + size);
    std::free(data);
    return file;
}

bool runs_from(const Photo& photo, const Bytes& first, const Bytes& last) {
    const auto is_near = [](int one, int other) { return std::abs(one - other) <= 2; };
    return std::equal(first.begin(), first.end(), photo.rgb.begin(), is_near) &&
           std::equal(last.begin(), last.end(), photo.rgb.end() - 3, is_near);
}

Photo grey(int width, const Bytes& levels) {
    Photo photo{width, static_cast<int>(levels.size()) / width};
    for (const std::uint8_t level : levels) photo.rgb.insert(photo.rgb.end(), 3, level);
    return photo;
}

TEST_CASE("every kind of PNG becomes 8-bit RGB, over white") {
    CHECK(decoded(encoded(Png{.row = {1, 2, 3, 4, 5, 6}})).rgb == Bytes{1, 2, 3, 4, 5, 6});
    CHECK(decoded(encoded(Png{PNG_COLOR_TYPE_GRAY, 8, {7, 200}})) == grey(2, {7, 200}));
    CHECK(decoded(encoded(Png{PNG_COLOR_TYPE_GRAY, 1, {0b0100'0000}})) == grey(2, {0, 255}));
    CHECK(decoded(encoded(Png{PNG_COLOR_TYPE_GRAY, 16, {0x80, 0x80, 0xFF, 0xFF}})) == grey(2, {128, 255}));
    CHECK(decoded(encoded(Png{PNG_COLOR_TYPE_GRAY_ALPHA, 8, {9, 255, 0, 51}})) == grey(2, {9, 204}));
    CHECK(decoded(encoded(Png{PNG_COLOR_TYPE_RGB_ALPHA, 8, {1, 2, 3, 255, 4, 5, 6, 0}})).rgb ==
          Bytes{1, 2, 3, 255, 255, 255});
    CHECK(decoded(encoded(Png{PNG_COLOR_TYPE_PALETTE, 4, {0x10}})).rgb == Bytes{10, 20, 30, 255, 255, 255});

    Png large{PNG_COLOR_TYPE_GRAY, 8, {1, 2, 3, 4, 5, 6, 7, 8, 9}, 9, 11};
    const Photo plain = decoded(encoded(large));
    large.interlaced = true;
    CHECK(decoded(encoded(large)) == plain);
}

TEST_CASE("every kind of JPEG becomes RGB") {
    const Jpeg colour;
    CHECK(runs_from(decoded(encoded(colour)), colour.left, colour.right));
    CHECK(decoded(encoded(Jpeg{.progressive = true})) == decoded(encoded(colour)));
    CHECK(runs_from(decoded(encoded(Jpeg{JCS_GRAYSCALE, JCS_GRAYSCALE, {30}, {220}})), {30, 30, 30},
                    {220, 220, 220}));
    for (const J_COLOR_SPACE stored : {JCS_CMYK, JCS_YCCK}) {
        // Full cyan ink, and half black, as Adobe stores them.
        CHECK(runs_from(decoded(encoded(Jpeg{JCS_CMYK, stored, {0, 255, 255, 255}, {255, 255, 255, 128}})),
                        {0, 255, 255}, {128, 128, 128}));
    }
}

TEST_CASE("a JPEG may lack its end marker, or have a phone's video after it") {
    const std::string file = encoded(Jpeg{});
    CHECK(decoded(file.substr(0, file.size() - 2)) == decoded(file));
    CHECK(decoded(file + "....ftypmp42") == decoded(file));
}

TEST_CASE("each Exif orientation is undone") {
    const Photo stored = grey(3, {1, 2, 3, 4, 5, 6});
    const std::array seen{stored,
                          grey(3, {3, 2, 1, 6, 5, 4}),
                          grey(3, {6, 5, 4, 3, 2, 1}),
                          grey(3, {4, 5, 6, 1, 2, 3}),
                          grey(2, {1, 4, 2, 5, 3, 6}),
                          grey(2, {4, 1, 5, 2, 6, 3}),
                          grey(2, {6, 3, 5, 2, 4, 1}),
                          grey(2, {3, 6, 2, 5, 1, 4}),
                          stored};
    for (int orientation = 1; orientation <= 9; ++orientation)
        CHECK(upright(stored, orientation) == seen[orientation - 1]);

    const Photo plain = decoded(encoded(Jpeg{}));
    for (const bool big_endian : {false, true}) {
        CHECK(decoded(encoded(Jpeg{.exif = exif(6, big_endian)})) == upright(plain, 6));
        CHECK(decoded(encoded(Jpeg{.exif = exif(6, big_endian).substr(0, 25)})) == plain);
        CHECK(
            decoded(encoded(Png{.type = PNG_COLOR_TYPE_GRAY, .row = {7, 9}, .exif = exif(8, big_endian)})) ==
            grey(1, {9, 7}));
    }
}

TEST_CASE("a picture that is cut short is refused, wherever the cut is") {
    const std::string png = encoded(Png{.row = {1, 2, 3, 4, 5, 6}});
    for (const std::string& file :
         {png.substr(0, png.rfind("IEND") - 6), encoded(Jpeg{}), encoded(Jpeg{.progressive = true})}) {
        for (std::size_t size = 4; size + 4 < file.size(); ++size) {
            INFO(file.substr(1, 3), " cut to ", size, " of ", file.size());
            CHECK(says(refusal_of(file.substr(0, size)), "ends before its picture does"));
        }
    }
}

TEST_CASE("what is not read is named") {
    CHECK(refusal_of("") == "is empty.");
    CHECK(says(refusal_of("\0\0\0\x18"s + "ftypheic\0\0\0\0"s), "is a HEIC picture"));
    CHECK(says(refusal_of("RIFF....WEBPVP8 "), "is a WebP picture"));
    CHECK(says(refusal_of("<!DOCTYPE html>"), "is a web page"));
    CHECK(says(refusal_of("hi"), "neither a PNG nor a JPEG"));
    std::string damaged = encoded(Png{.row = {1, 2, 3, 4, 5, 6}});
    damaged[damaged.find("IDAT") + 8] ^= 1;
    CHECK(says(refusal_of(damaged), "is a damaged PNG"));
    CHECK_THROWS_WITH(read_photo("/"), "is a folder. Name one picture in it.");
    CHECK_THROWS_WITH(read_photo("no such picture.png"), "cannot be read: No such file or directory.");
}

TEST_CASE("too large a picture is refused by its header alone") {
    CHECK(says(refusal_of(encoded(Png{.width = 20'000, .height = 6'000})), "has 20000 × 6000 pixels"));
    CHECK(says(refusal_of(encoded(Png{.width = 32'001, .height = 1})), "32000 along a side"));
    std::string jpeg = encoded(Jpeg{});
    jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, "\x40\x00\x40\x00"s);
    CHECK(says(refusal_of(jpeg), "has 16384 × 16384 pixels"));
}

TEST_CASE("shrinking averages, also where the last group is not whole") {
    const Photo photo = grey(3, {10, 20, 90, 30, 40, 100});
    CHECK(shrunk(photo, 6) == photo);
    CHECK(shrunk(photo, 5) == grey(2, {25, 95}));
    CHECK(shrunk(photo, 1) == grey(1, {48}));
}

TEST_CASE("pixels survive their way to a check, even those that look like white space") {
    const TemporaryFile file("");
    const Photo photo = grey(2, {'\n', ' ', 0, 255});
    CHECK(!read_pixels(file.path));
    REQUIRE(write_pixels(photo, file.path));
    CHECK(read_pixels(file.path) == photo);
}

}  // namespace
}  // namespace warpbook::pictures
