// The zip that sets Warpbook up as a Gradescope autograder.
#pragma once

#include <filesystem>
#include <string>

#include "grader/scoring/rubric.hpp"

namespace warpbook::grader {

struct BundleTerms {
    std::string seed{};  // For a rubric that has none.
    int minutes = 10;    // The autograder's timeout.
};

// Writes gradescope.zip in `folder`, and returns what to tell the instructor. Throws Error.
std::string write_gradescope_bundle(const std::filesystem::path& folder, const book::Book& book,
                                    const Rubric& rubric, const BundleTerms& terms);

}  // namespace warpbook::grader
