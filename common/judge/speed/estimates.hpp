// What a right answer would take on a GPU, at the size at which one would time it, beside the starter and the
// solution.
#pragma once

#include "judge/check_run.hpp"
#include "judge/checks.hpp"

namespace warpbook::judge {

struct EstimateJob {
    const CheckRunner& runner;  // Its request has a card.
    const CompiledCheck& check;
    const toolchain::Executable& answer;  // Optimised, and linked with the check.
    int timed_test = 0;                   // 0 if it is not known.
};

// Adds the estimates and the profile, or a remark on why there are none. It never changes the verdict.
void add_estimates(const EstimateJob& job, report::Result& result);

}  // namespace warpbook::judge
