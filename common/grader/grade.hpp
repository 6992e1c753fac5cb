// What `warpbook grade` does, from the download to the outputs.
#pragma once

#include <string>
#include <vector>

#include "grader/judging/slurm.hpp"
#include "grader/outputs/bundle.hpp"
#include "grader/outputs/outputs.hpp"

namespace warpbook::grader {

struct GradeOptions {
    fs::path submissions{};
    std::string student{};  // If set, `submissions` is this one student's upload, which joins the class.
    std::vector<std::string> only{};
    fs::path rubric{};
    UserSheet roster{};
    OutputOptions output{};
    Conditions conditions{};
    int jobs = 0;
    bool slurm = false;
    Arguments sbatch{};
    bool stored_only = false;  // There is no time to judge anything more.
    int gradescope_minutes = BundleTerms{}.minutes;
};

// Each returns the exit code, or throws Error.
int grade(GradeOptions options);
int prepare(const GradeOptions& options);
int bundle(const GradeOptions& options);

}  // namespace warpbook::grader
