// One run of a kernel: its blocks, one after another unless they wait for each other.
#pragma once

#include <array>
#include <vector>

#include "simulator/machine/execution/device.hpp"

namespace warpbook::simulator::machine {

using Extent = std::array<unsigned, 3>;

constexpr std::uint64_t volume(const Extent& extent) {
    return std::uint64_t{extent[0]} * extent[1] * extent[2];
}

constexpr Extent coordinates(std::uint64_t number, const Extent& extent) {
    return {static_cast<unsigned>(number % extent[0]), static_cast<unsigned>(number / extent[0] % extent[1]),
            static_cast<unsigned>(number / extent[0] / extent[1])};
}

struct Configuration {
    Extent grid{1, 1, 1};
    Extent block{1, 1, 1};
    std::uint64_t dynamic_shared_bytes = 0;
    bool cooperative = false;
    std::vector<std::vector<std::uint8_t>> arguments{};
};

struct Options {
    // Warp instructions without any block finishing, after which the kernel is taken to hang.
    std::uint64_t budget = 400'000'000;
    bool track_undefined = true;
    std::optional<std::uint64_t> only_block{};  // Run this one alone. Labelled buffers then start as zeros.
    bool details = false;                       // Announce branches and local accesses too.
};

// As a GPU would tell the host.
enum class Outcome : std::uint8_t {
    finished,
    illegal_address,
    misaligned_address,
    assertion,
    failure,
    timeout,
    unsupported,
};

class Launch {
public:
    Launch(Device& device, Program& program, Configuration configuration, Options options)
        : device(device), program(program), configuration(std::move(configuration)), options(options) {}

    void listen(Observer& observer) { observers_.push_back(&observer); }
    // Throws ptx::ParseError for a function that is first reached through a pointer.
    Outcome run();

    std::uint64_t instructions() const { return instructions_; }
    // Whether the launch ended before all its threads had.
    bool cut_short() const { return cut_short_; }
    // The warp that runs now, for a signal handler to look at.
    const Warp* running() const { return running_; }

    // The rest is for the machine's own parts.
    template <class... Parameters, class... Arguments>
    void announce(void (Observer::*event)(Parameters...), const Arguments&... arguments) {
        for (Observer* observer : observers_) (observer->*event)(arguments...);
    }

    // The launch has failed. It runs on a little, so that observers can see how many threads share the fault.
    void fail(Outcome outcome);
    [[noreturn]] void abandon(Outcome outcome);
    void resume(const Warp& warp);
    // Counts instructions, and ends a launch that has used up its budget.
    void add_instructions(std::uint64_t instructions, const Warp& warp);
    bool is_nearly_out_of_time() const { return instructions_ - last_finish_ > options.budget / 8 * 7; }
    std::uint64_t grid_barrier_address() const { return grid_barrier_ ? grid_barrier_->address : 0; }

    Device& device;
    Program& program;
    const Configuration configuration;
    const Options options;
    std::uint64_t multiply_adds = 0;  // As LaunchCount has them.
    std::uint64_t tensor_multiply_adds = 0;

private:
    struct Abandoned {};

    void run_blocks();

    std::vector<Observer*> observers_;
    Outcome outcome_ = Outcome::finished;
    bool cut_short_ = false;
    std::uint64_t instructions_ = 0;
    std::uint64_t last_finish_ = 0;  // Both in instructions.
    std::uint64_t failed_at_ = 0;
    const Warp* running_ = nullptr;
    Region* grid_barrier_ = nullptr;
};

}  // namespace warpbook::simulator::machine
