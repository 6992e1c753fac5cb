#include "judge/timing_barrier.hpp"

#include <doctest/doctest.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "base/parallel.hpp"

using namespace warpbook;
using judge::TimingBarrier;

TEST_CASE("nothing is prepared while an answer is timed, and one that is never timed holds nobody up") {
    TimingBarrier barrier;
    std::atomic<int> preparing = 0;
    std::atomic<int> timed = 0;
    std::atomic<int> disturbed = 0;
    const auto work = [&](std::size_t index) {
        TimingBarrier::Job job(barrier);
        ++preparing;
        std::this_thread::sleep_for(std::chrono::milliseconds(1 + index % 5));
        --preparing;
        if (index % 3 == 0) return;
        job.wait_to_time();
        disturbed += preparing;
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
        disturbed += preparing;
        ++timed;
    };
    for_each_in_parallel(60, work, 6);
    CHECK(timed == 40);
    CHECK(disturbed == 0);
}
