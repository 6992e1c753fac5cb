// Runs one case in a copy of this process, which may give up half way with no harm done.
#pragma once

#include "harness/cases.hpp"

namespace warpbook::harness {

// Whether this run makes trials: it is the simulator's optimised one, and nothing is wrong so far.
bool makes_trials();

// Returns true in the copy. Here it waits for the copy, fails with its finding if it has one, and returns
// false.
bool fork_trial(Trial trial);

// The copy has come to the end of its case.
[[noreturn]] void end_trial();

// Says which sizes the trials have judged.
void remark_on_trials();

}  // namespace warpbook::harness
