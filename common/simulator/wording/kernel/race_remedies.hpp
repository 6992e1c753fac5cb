// The advice for races that a barrier between the two lines would not mend, or not in the right place.
#pragma once

#include "simulator/wording/kernel_findings.hpp"

namespace warpbook::simulator::wording {

// For a race inside a library's code, or between two calls of one function. It may add to the related lines.
std::optional<Explanation> remedy_for_calls(const FindingContext& context, const Race& race,
                                            std::vector<report::Related>& related);
// For scopes, fences, locks and volatile.
std::optional<Explanation> remedy_for_handoff(const Race& race);

}  // namespace warpbook::simulator::wording
