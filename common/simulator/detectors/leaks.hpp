// Allocations that were never freed.
#pragma once

#include <functional>
#include <optional>

#include "simulator/wording/wording.hpp"

namespace warpbook::simulator::detectors {

// The line that leaked the most often. Labelled allocations are a test harness's own, and do not count.
std::optional<report::Finding> find_leak(Sources& sources, machine::Memory& memory,
                                         const std::function<bool(const machine::Region&)>& is_pooled);

}  // namespace warpbook::simulator::detectors
