#include "grader/judging/progress_meter.hpp"

#include <fmt/format.h>

#include "base/strings.hpp"
#include "base/words.hpp"

namespace warpbook::grader {

ProgressMeter::ProgressMeter(std::size_t total) : total_(total), activity_(line()) {}

void ProgressMeter::advance(std::size_t answers) {
    const std::lock_guard lock(mutex_);
    done_ += answers;
    activity_.set(line());
}

std::string ProgressMeter::line() const {
    constexpr int width = 20;
    constexpr std::size_t enough_to_tell = 5;
    const auto done = static_cast<std::int64_t>(done_);
    const auto total = static_cast<std::int64_t>(total_);
    const int filled = total == 0 ? width : static_cast<int>(width * done / total);
    std::string text = fmt::format("{}{} {} of {}", repeated("█", filled), repeated("░", width - filled),
                                   grouped(done), counted(total, "answer"));
    if (done_ < enough_to_tell) return text;
    const auto left = std::chrono::round<std::chrono::minutes>((std::chrono::steady_clock::now() - start_) /
                                                               done * (total - done));
    return left.count() < 2 ? text : fmt::format("{}, about {} min left", text, left.count());
}

}  // namespace warpbook::grader
