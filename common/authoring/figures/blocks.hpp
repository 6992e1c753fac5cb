// Fills in the measured blocks of a Markdown page:
//
//   <!-- measured
//   A template, with {fields}.
//   -->
//   What is made from it.
//   <!-- /measured -->
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "authoring/figures/measurements.hpp"

namespace warpbook::figures {

struct FilledPage {
    std::string text{};
    std::vector<std::string> missing{};  // For each block that is not yet measured: "LINE: why".
};

// Throws Error, which starts with the line's number, for a damaged block or something that is no
// field.
FilledPage fill_blocks(std::string_view page, const Measurements& data, const std::string& chapter);

}  // namespace warpbook::figures
