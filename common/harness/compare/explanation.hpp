// Says, in a beginner's words, how a result is wrong.
#pragma once

#include <optional>
#include <string>

#include "harness/compare/comparison.hpp"
#include "harness/expect.hpp"
#include "report/record/finding.hpp"
#include "simulator/interface/activity.hpp"

namespace warpbook::harness {

// `activity` is what the answer did, or null where that is not known.
report::Finding explain(const Comparison& comparison, Alternatives alternatives,
                        const simulator::Activity* activity);

struct Mismatch {
    const Comparison& comparison;
    const ElementCounts& counts;
    const simulator::Activity* activity;
};

struct Explanation {
    report::Title title{};
    std::string message{};
    report::Position where{};  // If a line other than the one that wrote the result is to blame.
};

// For a result that is right as far as it was written.
std::optional<Explanation> explain_gaps(const Mismatch& mismatch);

// For wrong values that follow a pattern.
std::optional<Explanation> explain_pattern(const Mismatch& mismatch);

}  // namespace warpbook::harness
