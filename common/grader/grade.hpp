// What `warpbook grade` does, from the download to the outputs.
#pragma once

#include <string>
#include <vector>

#include "grader/judging/slurm.hpp"
#include "grader/outputs/outputs.hpp"

namespace warpbook::grader {

struct GradeOptions {
    fs::path submissions{};
    std::string student{};  // If set, `submissions` is this one student's upload.
    std::vector<std::string> only{};
    fs::path rubric{};
    OutputOptions output{};
    Conditions conditions{};
    int jobs = 0;
    bool slurm = false;
    Arguments sbatch{};
};

// Each returns the exit code, or throws Error.
int grade(const GradeOptions& options);
int prepare(const GradeOptions& options);
int bundle(const GradeOptions& options);

}  // namespace warpbook::grader
