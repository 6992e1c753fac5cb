// While a launch runs on several cores, only the time that passes counts towards the limit on CPU time.
// While one is replayed for a page, none does.
#pragma once

#include <chrono>
#include <cstdint>
#include <ctime>

namespace warpbook::simulator::runtime {

class SharedTime {
public:
    enum class Counts : std::uint8_t { time_that_passes, nothing };

    explicit SharedTime(Counts counts = Counts::time_that_passes) : counts_(counts) {}
    SharedTime(const SharedTime&) = delete;
    SharedTime& operator=(const SharedTime&) = delete;
    ~SharedTime() { settle(); }

    void advance() {
        if (Clock::now() - passed_ > std::chrono::milliseconds(10)) settle();
    }

private:
    using Clock = std::chrono::steady_clock;

    // Raises the limit by what does not count.
    void settle();

    Counts counts_;
    Clock::time_point passed_ = Clock::now();
    std::clock_t used_ = std::clock();
};

}  // namespace warpbook::simulator::runtime
