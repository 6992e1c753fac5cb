// When each step would run, in a model: a copy or a kernel takes one unit of time for each of its bytes, and
// a call takes none. One copy runs in each direction at a time. Kernels that run at once share the GPU.
#pragma once

#include "harness/rules/step_order.hpp"
#include "report/record/picture.hpp"

namespace warpbook::harness {

struct Schedule {
    struct Slot {
        double begin = 0;
        double end = 0;
    };

    std::vector<Slot> slots{};
    double length = 0;
    double gain = 1;  // The time that the steps would take in a row, over `length`.
    bool copies_during_kernel = false;
};

Schedule schedule_of(const StepOrder& order);
report::Timeline timeline_of(const StepOrder& order);

}  // namespace warpbook::harness
