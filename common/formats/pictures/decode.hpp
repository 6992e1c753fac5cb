// Reads a PNG or JPEG file, whatever its name says, with libpng and libjpeg.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "formats/pictures/photo.hpp"

namespace warpbook::pictures {

inline constexpr std::int64_t longest_side = 32'000;
inline constexpr std::int64_t most_megapixels = 110;

// Its text goes on from the file's name: "is empty."
class Refusal : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Upright, with 8 bits a channel, and laid over white where it is transparent. Throws Refusal.
Photo read_photo(const std::string& path);

}  // namespace warpbook::pictures
