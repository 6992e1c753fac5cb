// Keeps compiling and timing apart. A timing that depends on the host, such as a launch or a copy, comes out
// longer while other threads compile.
#pragma once

#include <condition_variable>
#include <mutex>

namespace warpbook::judge {

// The threads work in rounds: all prepare an answer, and then all time theirs.
class TimingBarrier {
public:
    // The work on one answer. It does not begin while another is timed, or waits to be.
    class Job {
    public:
        explicit Job(TimingBarrier& turns) : turns_(turns) {
            std::unique_lock lock(turns_.mutex_);
            turns_.changed_.wait(lock, [&] { return turns_.timing_ == 0; });
            ++turns_.preparing_;
        }
        Job(const Job&) = delete;
        Job& operator=(const Job&) = delete;
        ~Job() {
            const std::scoped_lock lock(turns_.mutex_);
            --(is_timing_ ? turns_.timing_ : turns_.preparing_);
            turns_.changed_.notify_all();
        }

        // Returns when no job is preparing. Call it at most once.
        void wait_to_time() {
            std::unique_lock lock(turns_.mutex_);
            is_timing_ = true;
            --turns_.preparing_;
            ++turns_.timing_;
            turns_.changed_.notify_all();
            turns_.changed_.wait(lock, [&] { return turns_.preparing_ == 0; });
        }

    private:
        TimingBarrier& turns_;
        bool is_timing_ = false;
    };

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    int preparing_ = 0;
    int timing_ = 0;
};

}  // namespace warpbook::judge
