// While a launch runs on several cores, only the time that passes counts towards the limit on CPU time.
#pragma once

#include <chrono>
#include <ctime>

namespace warpbook::simulator::runtime {

class SharedTime {
public:
    SharedTime() = default;
    SharedTime(const SharedTime&) = delete;
    SharedTime& operator=(const SharedTime&) = delete;
    ~SharedTime() { settle(); }

    void advance() {
        if (Clock::now() - passed_ > std::chrono::milliseconds(10)) settle();
    }

private:
    using Clock = std::chrono::steady_clock;

    // Raises the limit by what the other cores have used.
    void settle();

    Clock::time_point passed_ = Clock::now();
    std::clock_t used_ = std::clock();
};

}  // namespace warpbook::simulator::runtime
