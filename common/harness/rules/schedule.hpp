// When each step would run, in a model: a copy or a kernel takes one unit of time for each of its bytes, and
// a call takes none. One copy runs in each direction at a time. Kernels that run at once share the GPU.
#pragma once

#include "harness/rules/step_order.hpp"
#include "simulator/interface/drawing.hpp"

namespace warpbook::harness {

struct Schedule {
    std::vector<simulator::TimeSlot> slots{};
    double length = 0;
    double gain = 1;  // The time that the steps would take in a row, over `length`.
    bool copies_during_kernel = false;
};

Schedule schedule_of(const StepOrder& order);
report::Timeline timeline_of(const StepOrder& order);

}  // namespace warpbook::harness
