// Elements and their values as a verdict spells them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "harness/buffers/element.hpp"
#include "harness/extent.hpp"

namespace warpbook::harness {

// "sum[3]", "image (row 1, column 2)" or "field (x 1, y 2, z 3)".
std::string element_name(std::string_view buffer, const Extent& extent, std::size_t index);

// What lies in one piece in memory: "row", or "column" in a column-major matrix. And the other of the two.
const char* line_noun(const Extent& extent);
const char* crosswise_noun(const Extent& extent);

// "17.47" or "(1, 2, 3)".
std::string shown_element(const Values& values, std::size_t index, int digits = 6);

// The same element of each, with just enough digits to tell them apart.
std::pair<std::string, std::string> shown_apart(const Values& first, const Values& second, std::size_t index);

}  // namespace warpbook::harness
