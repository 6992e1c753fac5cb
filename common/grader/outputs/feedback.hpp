// What a student is told. It quotes the student's own file alone, and has no hint and no word on the
// solution.
#pragma once

#include <string>

#include "grader/scoring/score.hpp"
#include "report/document/document.hpp"

namespace warpbook::grader {

// The total, the late penalty, and what happened to the upload as a whole.
void write_overview(report::Document& document, const Student& student, const Score& score);

enum class Audience { student, instructor };

// One exercise's verdict and points. Only the instructor sees what happened in a hidden case.
void write_attempt(report::Document& document, const Attempt& attempt, const Mark& mark, Audience audience);

// All of that, as plain text.
std::string feedback_for(const Student& student, const Score& score, const Rubric& rubric);

}  // namespace warpbook::grader
