// What a right answer would take on a GPU, at the size at which one would time it, beside the starter and the
// solution.
#pragma once

#include "judge/check_run.hpp"
#include "judge/checks.hpp"

namespace warpbook::judge {

struct EstimateJob {
    const CheckRunner& runner;  // Its request has a card.
    const CompiledCheck& check;
    int timed_test = 0;
};

// The answer is optimised, and linked with the check.
toolchain::Transcript run_estimate(const EstimateJob& job, const toolchain::Executable& answer,
                                   const std::stop_token& stop);

// Adds the estimates and the profile of that run, or a remark on why there are none. It never changes the
// verdict.
void add_estimates(const EstimateJob& job, const toolchain::Transcript& own, report::Result& result);

}  // namespace warpbook::judge
