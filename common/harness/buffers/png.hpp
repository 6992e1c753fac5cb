// Encodes a PNG without compression, which takes too little code to be worth a dependency.
#pragma once

#include <string>

#include "harness/extent.hpp"

namespace warpbook::harness {

// `channels` is 1 for grey, 3 for RGB or 4 for RGBA.
std::string encode_png(Shape shape, int channels, const void* pixels);

}  // namespace warpbook::harness
