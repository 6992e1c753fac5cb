// A learner's own picture, as plain pixels. Nothing here needs an image library.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace warpbook::pictures {

// How the command tells a check where the pixels are, and the name of the file that they came from.
inline constexpr const char* pixels_variable = "WARPBOOK_PICTURE";
inline constexpr const char* name_variable = "WARPBOOK_PICTURE_NAME";

struct Photo {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> rgb{};  // Three bytes for each pixel, row by row from the top.

    bool operator==(const Photo&) const = default;
};

// As it is meant to be seen, given its Exif orientation. Any number but 2 to 8 leaves it as it is.
Photo upright(Photo photo, int orientation);

// Divides both sides by the least whole number that leaves at most this many pixels, averaging those it
// joins.
Photo shrunk(Photo photo, std::int64_t most_pixels);

// The pixels pass from the decoder to a check as a PPM file. After a failure, errno says why.
bool write_pixels(const Photo& photo, const std::string& path);
std::optional<Photo> read_pixels(const std::string& path);

}  // namespace warpbook::pictures
