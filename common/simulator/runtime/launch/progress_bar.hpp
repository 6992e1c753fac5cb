// Shows how far a long launch has come, and lets Ctrl-C end it in good order. It is drawn here, and not by
// the command, because only here is it sure to be gone before the program prints again.
#pragma once

#include <chrono>
#include <csignal>

#include "simulator/runtime/call.hpp"

namespace warpbook::simulator::runtime {

class ProgressBar {
public:
    ProgressBar(const Runtime& runtime, const machine::Program& program,
                const machine::Configuration& configuration)
        : draws_(runtime.settings.shows_progress),
          program_(program),
          blocks_(machine::volume(configuration.grid)) {}
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { hide(); }

    // Returns false after Ctrl-C.
    bool advance(std::uint64_t finished_blocks);
    // The launch has ended or paused. Ctrl-C is the program's own again.
    void hide();
    static bool was_interrupted();
    // Says where it was interrupted, and dies as Ctrl-C would have made it.
    [[noreturn]] void end_program(const Call& call) const;

private:
    using Clock = std::chrono::steady_clock;

    std::string line(double seconds) const;

    bool draws_;
    const machine::Program& program_;
    std::uint64_t blocks_;
    std::uint64_t finished_blocks_ = 0;
    Clock::time_point start_ = Clock::now();
    std::optional<Clock::time_point> drawn_at_;
    std::optional<struct sigaction> programs_action_;
};

}  // namespace warpbook::simulator::runtime
