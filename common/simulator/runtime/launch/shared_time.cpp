#include "simulator/runtime/launch/shared_time.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace warpbook::simulator::runtime {

void SharedTime::settle() {
    static double seconds_owed = 0;
    const Clock::time_point now = Clock::now();
    const std::clock_t used = std::clock();
    const std::chrono::duration<double> passed = now - std::exchange(passed_, now);
    const double spent = static_cast<double>(used - std::exchange(used_, used)) / CLOCKS_PER_SEC;
    seconds_owed += counts_ == Counts::nothing ? spent : std::max(0.0, spent - passed.count());
    if (seconds_owed < 0.5) return;
    const auto seconds = static_cast<rlim_t>(std::lround(seconds_owed));
    rlimit limit{};
    getrlimit(RLIMIT_CPU, &limit);
    constexpr rlim_t time_to_report = 2;
    if (limit.rlim_cur != RLIM_INFINITY && limit.rlim_cur + seconds + time_to_report <= limit.rlim_max) {
        limit.rlim_cur += seconds;
        setrlimit(RLIMIT_CPU, &limit);
    }
    seconds_owed -= static_cast<double>(seconds);
}

}  // namespace warpbook::simulator::runtime
