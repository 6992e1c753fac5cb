// One run of a kernel: its blocks, one after another unless they wait for each other.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "simulator/machine/execution/device.hpp"
#include "simulator/machine/execution/host_polls.hpp"
#include "simulator/machine/execution/progress_watch.hpp"
#include "simulator/machine/execution/stack_use.hpp"

namespace warpbook::simulator::machine {

class CallingThread;
class NonFiniteObserver;
class Rehearsal;
class UndoLog;
class Worker;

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
    Extent cluster{1, 1, 1};
    bool starts_early = false;  // Programmatic dependent launch.

    Extent clusters() const { return {grid[0] / cluster[0], grid[1] / cluster[1], grid[2] / cluster[2]}; }
    // Clusters, and the ranks within one, count with x fastest, as blocks do.
    std::uint64_t cluster_of(std::uint64_t block_number) const;
    std::uint64_t block_in(std::uint64_t cluster_number, std::uint32_t rank) const;
    bool operator==(const Configuration&) const = default;
};

struct Options {
    // Warp instructions without any block finishing, after which a kernel that makes no progress is taken
    // to hang.
    std::uint64_t budget = 400'000'000;
    // A warp that keeps changing much memory then makes progress too. That may be a sort until nothing moves,
    // but it may be endless, and only a time limit ends it.
    bool is_patient = false;
    bool track_undefined = true;
    std::optional<std::uint64_t>
        only_block{};      // Run its cluster alone. Labelled buffers then start as zeros.
    bool details = false;  // Announce branches and local accesses too.
    bool announces_ops = false;
    std::vector<std::uint64_t> followed_blocks{};  // If there are any, only their ops are announced.
    Rehearsal* rehearsal = nullptr;                // Takes back all that the launch does.
    UndoLog* undo = nullptr;                       // Keeps what a real run overwrites.
    std::optional<StackLimit> stack{};
    bool keeps_marks = true;  // If not, all memory counts as written.
    // Is told every few milliseconds how many blocks have finished. Returning false interrupts the launch.
    std::function<bool(std::uint64_t)> on_progress{};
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
    interrupted,
    needs_serial_run,  // Only for a worker.
    paused,            // It waits for the host. `run` takes it up again.
};

class Launch {
public:
    Launch(Device& device, Program& program, Configuration configuration, Options options);
    Launch(const Launch&) = delete;
    Launch& operator=(const Launch&) = delete;
    ~Launch();

    void listen(Observer& observer) { observers_.push_back(&observer); }
    // Throws ptx::ParseError for a function that is first reached through a pointer.
    Outcome run(bool may_pause = false);
    // For a worker, which gets no clusters: runs these blocks one by one. It can be called again while they
    // have all finished.
    Outcome run_blocks(std::uint64_t first, std::uint64_t end);
    bool has_paused() const { return has_paused_; }
    // Whether it would do the same again, if it read the same bytes.
    bool is_repeatable() const { return is_repeatable_ && !has_paused_ && outcome_ == Outcome::finished; }
    // Whether all that it did was to write memory, with no help from the host.
    bool is_reversible() const { return is_reversible_ && !has_paused_; }
    // Whether it has outlasted its budget, and was let go on.
    bool is_slow() const { return is_slow_; }

    std::uint64_t instructions() const { return instructions_; }
    // False for a block that runs only because `only_block` is in its cluster.
    bool is_wanted(std::uint64_t block) const { return options.only_block.value_or(block) == block; }
    // Whether the launch ended before all its threads had.
    bool cut_short() const { return cut_short_; }
    // The warp that runs now, for a signal handler to look at.
    const Warp* running() const { return running_; }

    // The rest is for the machine's own parts.
    template <class... Parameters, class... Arguments>
    void announce(void (Observer::*event)(Parameters...), const Arguments&... arguments) {
        for (Observer* observer : observers_) (observer->*event)(arguments...);
    }

    // For an event that may be a mistake, and does not fail the launch.
    template <class... Parameters, class... Arguments>
    void announce_suspicion(void (Observer::*event)(Parameters...), const Arguments&... arguments) {
        require_serial();
        announce(event, arguments...);
    }
    bool has_observers() const { return !observers_.empty(); }
    // Nothing looks at what single lanes do.
    bool is_bare() const { return !options.keeps_marks && observers_.empty(); }
    // What comes next must not happen while other blocks run.
    void require_serial() {
        if (worker) abandon(Outcome::needs_serial_run);
    }
    // What comes next depends on more than the bytes in memory, or changes more than those.
    void go_beyond_memory() {
        require_serial();
        is_repeatable_ = false;
    }
    // What comes next cannot be taken back, so a rehearsal ends here.
    void require_real_run() {
        is_reversible_ = false;
        if (options.rehearsal) abandon(Outcome::finished);
    }
    std::string& printed();

    // The launch has failed. It runs on a little, so that observers can see how many threads share the fault.
    void fail(Outcome outcome);
    [[noreturn]] void abandon(Outcome outcome);
    void resume(const Warp& warp) {
        running_ = &warp;
        announce(&Observer::warp_resumed, warp);
    }
    // Counts instructions, and ends a launch that has used up its budget and makes no progress.
    void add_instructions(std::uint64_t instructions, const Warp& warp) {
        instructions_ += instructions;
        if (instructions_ >= next_look_) [[unlikely]]
            look_around(instructions, warp);
    }
    // The device's clock, with this launch's instructions so far.
    std::uint64_t& clock();
    bool is_nearly_out_of_time() const { return instructions_ - last_progress_ > options.budget / 8 * 7; }
    std::uint64_t grid_barrier_address() const { return grid_barrier_ ? grid_barrier_->address : 0; }

    Device& device;
    Program& program;
    const Configuration configuration;
    const Options options;
    std::uint64_t multiply_adds = 0;  // As LaunchCount has them.
    std::uint64_t tensor_multiply_adds = 0;
    std::uint64_t warpgroup_multiply_adds = 0;
    std::optional<StackUse> stack;
    NonFiniteObserver* non_finite =
        nullptr;  // Apart from the others, since most launches have nothing for it.
    // Carries out a kernel's call of the runtime API, and gives its result; nothing for one that it does not
    // know.
    std::function<std::optional<std::uint64_t>(std::string_view name, const CallingThread&)> device_runtime;
    Worker* worker = nullptr;  // Set if it runs only a share of the blocks, beside other launches.

private:
    struct Abandoned {};

    // Returns false if it has paused.
    bool run_all_blocks();
    void look_around(std::uint64_t instructions, const Warp& warp);
    void note_progress();
    void watch_progress(std::uint64_t instructions, const Warp& warp);
    bool waits_for_host() const;

    std::vector<Observer*> observers_;
    Outcome outcome_ = Outcome::finished;
    bool cut_short_ = false;
    std::uint64_t instructions_ = 0;
    std::uint64_t last_progress_ = 0;  // Both in instructions.
    std::uint64_t failed_at_ = 0;
    std::uint64_t next_look_ = 0;
    std::uint64_t next_report_ = 0;
    std::uint64_t on_clock_ = 0;  // Those that the device's clock has counted.
    const Warp* running_ = nullptr;
    Region* grid_barrier_ = nullptr;

    std::vector<std::unique_ptr<Cluster>> resident_;
    std::vector<std::unique_ptr<Cluster>> spare_;
    std::uint64_t started_ = 0;  // Clusters.

    std::unique_ptr<ProgressWatch> watch_;
    std::uint64_t next_verdict_ = 0;  // In instructions since the last progress.
    bool is_slow_ = false;
    bool is_repeatable_ = true;
    bool is_reversible_ = true;
    HostPolls host_polls_;
    bool may_pause_ = false;
    bool is_stuck_ = false;
    bool has_paused_ = false;
};

}  // namespace warpbook::simulator::machine
