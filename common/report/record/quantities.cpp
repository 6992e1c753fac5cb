#include "report/record/quantities.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include "base/words.hpp"

namespace warpbook::report {
namespace {

std::string with_decimals(double value, int decimals) {
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "%.*f", decimals, value);
    return text.data();
}

}  // namespace

std::string rounded(double value) {
    if (!(value > 0)) return "0";
    if (value >= 99.95) return grouped(std::llround(value));
    return with_decimals(value, std::min(2 - static_cast<int>(std::floor(std::log10(value))), 6));
}

std::string percent(double share) {
    return grouped(std::llround(share * 100)) + "%";
}

std::string percent_beside(double share, std::optional<double> target) {
    const bool hides_a_miss = target && share < *target && percent(share) == percent(*target);
    return hides_a_miss ? with_decimals(std::floor(share * 1000) / 10, 1) + "%" : percent(share);
}

std::string time_text(double milliseconds) {
    return milliseconds < 0.01 ? rounded(milliseconds * 1000) + " µs" : rounded(milliseconds) + " ms";
}

std::string bandwidth_text(double bytes_a_second) {
    return rounded(bytes_a_second / 1e9) + " GB/s";
}

std::string flop_rate_text(double flops_a_second) {
    return flops_a_second >= 1e12 ? rounded(flops_a_second / 1e12) + " TFLOP/s"
                                  : rounded(flops_a_second / 1e9) + " GFLOP/s";
}

std::string speed_text(const Timing& timing, bool in_flops) {
    const double work = in_flops ? timing.flops : timing.bytes;
    if (work <= 0 || timing.median_ms <= 0) return "";
    const double rate = work / timing.median_ms * 1e3;
    return in_flops ? flop_rate_text(rate) : bandwidth_text(rate);
}

}  // namespace warpbook::report
