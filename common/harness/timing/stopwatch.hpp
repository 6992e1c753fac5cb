// Careful timing, in one place.
#pragma once

#include <vector>

#include "harness/session/work.hpp"

namespace warpbook::harness {

struct Measurement {
    double median_ms = 0;
    double spread = 0;  // Interquartile range over the median.
};

Measurement summarise(std::vector<double> milliseconds);

// The last run's result is the one that stays.
Measurement time_on_cpu(Work work);

// Times everything that `work` starts, on whatever stream, with the L2 cache flushed before each run.
// `before_last_run` is not timed. For `is_sustained`, see Cost.
Measurement time_on_gpu(Work work, Work before_last_run, bool is_sustained = false);

}  // namespace warpbook::harness
