// Counts how a launch used memory and how its warps diverged. It judges nothing: rules do that.
#pragma once

#include "simulator/detectors/inquiry.hpp"
#include "simulator/interface/activity.hpp"

namespace warpbook::simulator::detectors {

struct Cost {
    std::uint64_t transactions = 0;
    std::uint64_t ideal = 0;
};

// What one request takes: sectors, passes through the banks, or distinct constants.
Cost cost_of(Space space, const machine::PerLane<std::uint64_t>& offsets, machine::Mask lanes, int bytes);

// Fills in `count` when the launch ends, all but its position. The launch must ask for details.
std::unique_ptr<Detector> count_activity(Inquiry& inquiry, LaunchCount& count);

}  // namespace warpbook::simulator::detectors
