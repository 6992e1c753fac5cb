// Measured figures as text, with their units.
#pragma once

#include <optional>
#include <string>

#include "report/record/channel.hpp"

namespace warpbook::report {

// At least three significant digits: "0.0123", "45.2", "4,358".
std::string rounded(double value);

// "97%"
std::string percent(double share);

// With a decimal where rounding would make a miss look like the target: "97.9%" beside 98%.
std::string percent_beside(double share, std::optional<double> target);

// "3.55 µs", "0.297 ms"
std::string time_text(double milliseconds);

// "2,710 GB/s"
std::string bandwidth_text(double bytes_a_second);

// "815 GFLOP/s", "51.1 TFLOP/s"
std::string flop_rate_text(double flops_a_second);

// One of those two; empty if the timing does not count such work.
std::string speed_text(const Timing& timing, bool in_flops);

}  // namespace warpbook::report
