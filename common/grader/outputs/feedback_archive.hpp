// Every student's feedback in one zip, named so that Moodle or Canvas hands each file to its owner.
#pragma once

#include <set>

#include "formats/zip_writer.hpp"
#include "grader/scoring/score.hpp"

namespace warpbook::grader {

class FeedbackArchive {
public:
    static bool suits(Platform platform) {
        return platform == Platform::moodle || platform == Platform::canvas;
    }

    FeedbackArchive(const fs::path& file, Platform platform) : zip_(file), platform_(platform) {}

    // A group gets one file, which all its members see. So that has no member's override or comment.
    void add(const Student& student, const Score& score, const Rubric& rubric);

    // Returns the students whose own feedback it does not carry in full.
    std::vector<std::string> close();

private:
    formats::ZipWriter zip_;
    Platform platform_;
    std::set<std::string> written_;
    std::vector<std::string> left_out_;
};

}  // namespace warpbook::grader
