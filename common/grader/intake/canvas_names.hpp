// Reads the name of a file in Canvas's download. A group's name may hold digits and underscores of its own.
#pragma once

#include "grader/intake/download_layout.hpp"

namespace warpbook::grader {

// Throws Error if it could be either of two students that are `known`.
std::optional<Label> canvas_label(const std::string& name, const KnownNames& known);

// Whether Canvas would have made the start of a file's name from this student's or group's name.
bool is_canvas_spelling(std::string_view start, std::string_view name);

}  // namespace warpbook::grader
