// Saves a result as a picture for the learner to look at.
#pragma once

#include <string_view>

#include "harness/buffers/element.hpp"
#include "harness/extent.hpp"

namespace warpbook::harness {

// Writes NAME.png into the WARPBOOK_OUTPUT folder, if there is one, and says so in the verdict. The pixels
// are bytes, row by row: 1 to a pixel for grey, 3 for RGB or 4 for RGBA.
void save_picture(std::string_view name, Shape shape, Values pixels);

}  // namespace warpbook::harness
