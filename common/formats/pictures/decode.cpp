#include "formats/pictures/decode.hpp"

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <memory>

#include "formats/pictures/formats.hpp"

namespace warpbook::pictures {
namespace {

using namespace std::string_view_literals;

struct Signature {
    std::size_t offset;
    std::string_view bytes;
    const char* what;
};

// What people have under a picture's name, and that is not read.
constexpr std::array other_formats{
    Signature{4, "ftyphei", "a HEIC picture, as phones save them"},
    Signature{4, "ftypmif1", "a HEIF picture, as phones save them"},
    Signature{4, "ftypavi", "an AVIF picture"},
    Signature{4, "ftyp", "a video, or a camera's raw file"},
    Signature{8, "WEBP", "a WebP picture"},
    Signature{0, "GIF8", "a GIF"},
    Signature{0, "BM", "a BMP picture"},
    Signature{0, "II*\0"sv, "a TIFF picture, or a camera's raw file"},
    Signature{0, "MM\0*"sv, "a TIFF picture, or a camera's raw file"},
    Signature{0, "\xFF\x0A", "a JPEG XL picture"},
    Signature{4, "JXL ", "a JPEG XL picture"},
    Signature{4, "jP  ", "a JPEG 2000 picture"},
    Signature{0, "%PDF", "a PDF"},
    Signature{0, "<", "a web page or an SVG drawing"},
};

[[noreturn]] void refuse_format(std::string_view start) {
    for (const auto& [offset, bytes, what] : other_formats) {
        if (start.size() > offset && start.substr(offset).starts_with(bytes))
            throw Refusal(std::string("is ") + what +
                          ". Only PNG and JPEG are read: save it as one of those.");
    }
    throw Refusal("is neither a PNG nor a JPEG picture.");
}

struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
};

}  // namespace

void require_modest_size(std::int64_t width, std::int64_t height) {
    if (width <= longest_side && height <= longest_side && width * height <= most_megapixels * 1'000'000)
        return;
    throw Refusal("has " + std::to_string(width) + " × " + std::to_string(height) + " pixels. The limit is " +
                  std::to_string(most_megapixels) + " million, and " + std::to_string(longest_side) +
                  " along a side: scale it down first.");
}

void refuse_as_cut_short() {
    throw Refusal("ends before its picture does. Was it copied or downloaded completely?");
}

int orientation_in(std::string_view exif) {
    constexpr std::uint32_t orientation_tag = 0x0112;
    constexpr std::size_t entry_bytes = 12;
    const bool big_endian = exif.starts_with("MM");
    const auto number = [&](std::size_t at, std::size_t bytes) {
        std::uint32_t value = 0;
        for (std::size_t i = 0; i < bytes && at + bytes <= exif.size(); ++i)
            value = value << 8 | static_cast<std::uint8_t>(exif[at + (big_endian ? i : bytes - 1 - i)]);
        return value;
    };
    const std::size_t directory = number(4, 4);
    for (std::size_t entry = 0; entry < number(directory, 2); ++entry) {
        const std::size_t at = directory + 2 + entry * entry_bytes;
        if (number(at, 2) == orientation_tag) return static_cast<int>(number(at + 8, 2));
    }
    return 1;
}

Photo read_photo(const std::string& path) {
    std::error_code missing;
    const std::filesystem::file_status status = std::filesystem::status(path, missing);
    if (is_directory(status)) throw Refusal("is a folder. Name one picture in it.");
    if (!missing && !is_regular_file(status)) throw Refusal("is not an ordinary file.");
    const std::unique_ptr<std::FILE, Closer> file(std::fopen(path.c_str(), "rb"));
    if (!file) throw Refusal(std::string("cannot be read: ") + std::strerror(errno) + ".");

    std::array<char, 16> bytes{};
    const std::string_view start(bytes.data(), std::fread(bytes.data(), 1, bytes.size(), file.get()));
    if (std::fseek(file.get(), 0, SEEK_SET) != 0) throw Refusal("cannot be read from its start.");
    if (start.empty()) throw Refusal("is empty.");
    if (start.starts_with("\x89PNG")) return decode_png(file.get());
    if (start.starts_with("\xFF\xD8")) return decode_jpeg(file.get());
    refuse_format(start);
}

}  // namespace warpbook::pictures
