// From a student's verdicts to points. What was not judged has no points at all, which is not zero.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/record.hpp"
#include "grader/scoring/rubric.hpp"

namespace warpbook::grader {

struct Mark {
    std::optional<double> points{};
    double most = 0;
    std::string reason{};  // Sentences on points that the verdict alone does not explain.
    bool shows_cases = false;
};

struct Score {
    std::optional<double> total{};  // Less the penalty.
    double most = 0;
    std::vector<Mark> marks{};  // One for each attempt.
    int days_late = 0;
    double late_part = 0;  // Of the marks' sum, taken away.
    std::optional<double> penalty{};
    bool is_overridden = false;
    std::optional<double> earned{};  // What the total would be without the override.
    double so_far = 0;               // The total, or else that of the marks that there are.
    std::string comment{};
};

Score score_of(const Student& student, const Rubric& rubric, Platform platform);

// Throws Error if the rubric's [late] cannot be applied to this platform's downloads. Returns what
// the instructor should know about it, or nothing.
std::string check_lateness(const Rubric& rubric, Platform platform, bool has_times = false);

// Rounded to millionths, so that 0.1 + 0.2 is 0.3.
double without_noise(double number);

// "7", "7.25", "not judged"
std::string spelled(std::optional<double> points);

}  // namespace warpbook::grader
