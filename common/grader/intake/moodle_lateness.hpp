// When work was handed in, which Moodle says in its worksheet and not in its download.
#pragma once

#include "grader/intake/class_list.hpp"
#include "grader/intake/upload.hpp"

namespace warpbook::grader {

// Whether the worksheet says it, which it must do in English.
bool says_when(const ClassList& worksheet);

void add_moodle_lateness(std::vector<Upload>& uploads, const ClassList& worksheet);

}  // namespace warpbook::grader
