// From a download to each student's answers, as clean text under fixed names.
#pragma once

#include "grader/intake/answer_finder.hpp"
#include "grader/user_file.hpp"

namespace warpbook::grader {

struct Download {
    fs::path path{};    // A folder or an archive.
    fs::path except{};  // A folder that is left out if it lies inside: the grader's own output.
    bool is_one_upload = false;
    UserSheet gradebook{};  // These two say who is in which group.
    UserSheet roster{};
};

struct Intake {
    Platform platform = Platform::plain;
    std::vector<Upload> uploads{};
    std::vector<std::string> notes{};  // For the instructor.
};

// Writes only in `setting.answers`. Throws Error if the download itself cannot be read, or if it
// is unclear whose work an upload is.
Intake take_in(const Download& download, const AnswerFinder::Settings& settings);

}  // namespace warpbook::grader
