// Release 0.1 kept no record of a class. This makes one from the grades that it wrote.
#pragma once

#include "grader/class_record/class_record.hpp"
#include "grader/scoring/rubric.hpp"

namespace warpbook::grader {

// The ids of the exercises that it graded in this folder; none if it graded nothing there.
std::vector<std::string> exercises_graded_in(const fs::path& out);

// An empty class if there are no such grades. Throws Error if they were made on other terms.
Intake class_from_grades(const Store& store, const Rubric& rubric, const Terms& terms);

}  // namespace warpbook::grader
