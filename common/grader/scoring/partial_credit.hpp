// The part of an exercise's points that a failed answer earns. Work that does no better than the starter
// earns none.
#pragma once

#include "grader/record.hpp"
#include "grader/scoring/rubric.hpp"

namespace warpbook::grader {

struct Credit {
    std::optional<double> part{};  // Nothing if it depends on something that was not judged.
    std::string reason{};          // In sentences for the student.
};

Credit partial_credit(const Attempt& attempt, const Rubric::Item& item, const Rubric& rubric);

}  // namespace warpbook::grader
