// Judges a sampled trial by what its blocks can reach.
#pragma once

#include <set>
#include <string>

namespace warpbook::harness {

// A whole pass is one kernel's way all through one buffer. Each is named by a key that is the same at any
// size.
using WholePasses = std::set<std::string>;

// Fails if the launches cannot have gone once through each buffer that the trial demands, or if one of the
// passes that were whole at a smaller length now stops short. Returns those that are whole.
WholePasses require_coverage(const WholePasses& at_smaller_lengths);

}  // namespace warpbook::harness
