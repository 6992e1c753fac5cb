// One HTML file for the instructor, which needs no other file and no network.
#pragma once

#include <string>
#include <vector>

#include "grader/outputs/folder.hpp"
#include "grader/outputs/statistics.hpp"

namespace warpbook::grader {

class ClassPage {
public:
    // The students' parts wait in `scratch` until what stands above them is known.
    explicit ClassPage(const fs::path& scratch);

    void add(const Student& student, const Score& score);
    void write(const fs::path& file, const std::string& title, const Statistics& statistics,
               const std::vector<Notice>& notices);

private:
    Stream rows_;
    Stream verdicts_;
    int students_ = 0;
};

}  // namespace warpbook::grader
