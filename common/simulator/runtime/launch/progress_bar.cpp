#include "simulator/runtime/launch/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "base/words.hpp"

namespace warpbook::simulator::runtime {
namespace {

constexpr int bar_width = 20;
constexpr std::chrono::milliseconds wait_before_drawing{700};
constexpr std::chrono::milliseconds wait_between_drawings{200};

std::atomic<bool> has_ctrl_c = false;

// From the cursor on, which stays where the program left it. The line does not wrap.
void draw_after_cursor(const std::string& text) {
    const std::string codes = "\0337\033[?7l" + text + "\033[K\033[?7h\0338";
    [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, codes.data(), codes.size());
}

std::string rough_duration(double seconds) {
    if (seconds < 90) return fmt::format("{:.0f} s", std::max(seconds, 1.0));
    return seconds < 5400 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

bool ProgressBar::advance(std::uint64_t finished_blocks) {
    finished_blocks_ = finished_blocks;
    if (!programs_action_) {
        struct sigaction action {};
        sigaction(SIGINT, nullptr, &programs_action_.emplace());
        action.sa_handler = [](int) { has_ctrl_c = true; };
        action.sa_flags = SA_RESTART;
        if (programs_action_->sa_handler != SIG_IGN) sigaction(SIGINT, &action, nullptr);
    }
    const Clock::time_point now = Clock::now();
    if (draws_ && now > (drawn_at_ ? *drawn_at_ + wait_between_drawings : start_ + wait_before_drawing)) {
        draws_ = isatty(STDERR_FILENO) != 0;
        if (draws_) {
            drawn_at_ = now;
            draw_after_cursor(line(std::chrono::duration<double>(now - start_).count()));
        }
    }
    return !has_ctrl_c;
}

std::string ProgressBar::line(double seconds) const {
    const std::string kernel = machine::source_name(program_.kernel().name);
    if (finished_blocks_ == 0)
        return fmt::format("Simulating {}: {} so far, and no block has finished", kernel,
                           rough_duration(seconds));
    const double share = static_cast<double>(finished_blocks_) / static_cast<double>(blocks_);
    const auto filled = static_cast<std::size_t>(share * bar_width);
    return fmt::format("Simulating {} [{:-<{}}] {}%, about {} left", kernel, std::string(filled, '#'),
                       bar_width, static_cast<int>(100 * share), rough_duration(seconds / share - seconds));
}

void ProgressBar::hide() {
    if (std::exchange(drawn_at_, std::nullopt)) draw_after_cursor("");
    if (const auto action = std::exchange(programs_action_, std::nullopt))
        sigaction(SIGINT, &*action, nullptr);
}

bool ProgressBar::was_interrupted() {
    return has_ctrl_c;
}

void ProgressBar::end_program(const Call& call) const {
    call.runtime.reporter.interrupted(
        {call.position(),
         fmt::format("It was interrupted in {}, after {} of {}. The rest has not been checked.",
                     machine::source_name(program_.kernel().name), grouped(finished_blocks_),
                     counted(static_cast<std::int64_t>(blocks_), "block"))});
}

}  // namespace warpbook::simulator::runtime
