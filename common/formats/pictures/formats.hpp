// The two decoders, and what they share. All throw Refusal.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string_view>

#include "formats/pictures/decode.hpp"

namespace warpbook::pictures {

Photo decode_png(std::FILE* file);
Photo decode_jpeg(std::FILE* file);

// Called once the header has been read, and before any pixel is.
void require_modest_size(std::int64_t width, std::int64_t height);

[[noreturn]] void refuse_as_cut_short();

// From Exif data, which starts with a TIFF header; 1 if it has none. Damaged data is no reason to refuse.
int orientation_in(std::string_view exif);

}  // namespace warpbook::pictures
