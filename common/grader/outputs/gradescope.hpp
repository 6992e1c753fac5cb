// What an autograder run on Gradescope reads and writes, beside the submission itself.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "grader/scoring/score.hpp"

namespace warpbook::grader {

// From submission_metadata.json. Whatever the file lacks is empty.
struct GradescopeMetadata {
    std::string id{};
    std::optional<Moment> submitted{};
    std::optional<Moment> due{};  // The student's own, after an extension.
};

GradescopeMetadata read_gradescope_metadata(const std::filesystem::path& root);

// Writes results/results.json. Gradescope demands a score, so where there is none it gets the points so far,
// and words that say so.
void write_gradescope_results(const std::filesystem::path& root, const Student& student, const Score& score);

}  // namespace warpbook::grader
