// The fields of a template, such as {transpose_tuned share}. docs/writing-an-exercise.md lists them.
#pragma once

#include <string>
#include <string_view>

#include "authoring/figures/measurements.hpp"

namespace warpbook::figures {

// The text for what stands between the braces, in a page about `chapter` (empty outside a lesson). Throws
// Missing, or Error for something that is no field.
std::string field_text(std::string_view field, const Measurements& data, const std::string& chapter);

}  // namespace warpbook::figures
