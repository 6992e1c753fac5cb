// Turns what the simulator has counted into the parts of a diagram. A check does that for its best case, and
// the simulator itself for a whole program.
#pragma once

#include <span>

#include "simulator/interface/activity.hpp"

namespace warpbook::simulator {

inline constexpr std::size_t most_drawn_steps = 400;

// When a step would run, in any unit.
struct TimeSlot {
    double begin = 0;
    double end = 0;
};

// The launch with the mistake and the chosen one, then each kernel's first, then any.
std::vector<report::LaunchDiagram> launches_to_draw(const Activity& activity);
report::Diagram::Costs costs_to_draw(const Activity& activity, const std::string& input, bool optimised);
// There is a slot for each step, between 0 and `length`.
report::Timeline timeline_to_draw(std::span<const Step> steps, std::span<const TimeSlot> slots,
                                  double length);

}  // namespace warpbook::simulator
