// The zip that sets Warpbook up as a Gradescope autograder.
#pragma once

#include <filesystem>
#include <string>

#include "grader/scoring/rubric.hpp"

namespace warpbook::grader {

// Writes gradescope.zip in `folder`, and returns what to tell the instructor. Throws Error.
std::string write_gradescope_bundle(const std::filesystem::path& folder, const book::Book& book,
                                    const Rubric& rubric);

}  // namespace warpbook::grader
