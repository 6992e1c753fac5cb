// The progress bar.
#pragma once

#include <chrono>
#include <mutex>
#include <string>

#include "report/terminal/console.hpp"

namespace warpbook::grader {

// Safe from several threads.
class ProgressMeter {
public:
    explicit ProgressMeter(std::size_t total);

    void advance(std::size_t answers = 1);

private:
    std::string line() const;

    std::mutex mutex_;
    std::size_t total_;
    std::size_t done_ = 0;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    report::StatusLine activity_;
};

}  // namespace warpbook::grader
