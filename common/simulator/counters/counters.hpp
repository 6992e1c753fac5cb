// Measures what a launch did, for rules and drawings. Nothing here judges.
#pragma once

#include <memory>

#include "simulator/interface/activity.hpp"
#include "simulator/wording/finding_context.hpp"

namespace warpbook::simulator::counters {

struct Cost {
    std::uint64_t transactions = 0;
    std::uint64_t ideal = 0;
};

// What one request takes: sectors, passes through the banks, or distinct constants.
Cost cost_of(Space space, const machine::PerLane<std::uint64_t>& offsets, machine::Mask lanes, int bytes);

class LaunchCounter : public machine::Observer {
public:
    LaunchCounter(const wording::FindingContext& context, LaunchCount& count)
        : context_(context), count_(count) {}

    // Completes the count when the launch has ended.
    virtual void conclude() = 0;

protected:
    const wording::FindingContext& context_;
    LaunchCount& count_;
};

// How the launch used memory and how its warps diverged. The launch must ask for details.
std::unique_ptr<LaunchCounter> count_activity(const wording::FindingContext& context, LaunchCount& count);
// Which values the launch loaded, and which it made.
std::unique_ptr<LaunchCounter> list_values(const wording::FindingContext& context, LaunchCount& count);

// Which thread touched which element.
std::unique_ptr<LaunchCounter> map_touches(const wording::FindingContext& context, LaunchCount& count);

}  // namespace warpbook::simulator::counters
