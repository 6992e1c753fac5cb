// All the state behind the CUDA runtime's entry points.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "simulator/detectors/host_accesses.hpp"
#include "simulator/detectors/leaks.hpp"
#include "simulator/detectors/non_finite.hpp"
#include "simulator/runtime/activity_log.hpp"
#include "simulator/runtime/devices.hpp"
#include "simulator/runtime/drawing/page_recorder.hpp"
#include "simulator/runtime/host/lent_arrays.hpp"
#include "simulator/runtime/launch/repeats.hpp"
#include "simulator/runtime/memory/arrays.hpp"
#include "simulator/runtime/memory/pools.hpp"
#include "simulator/runtime/registry.hpp"
#include "simulator/runtime/reporter.hpp"
#include "simulator/runtime/sampling/instruction_limit.hpp"
#include "simulator/runtime/sampling/sampled_run.hpp"
#include "simulator/runtime/streams/backlog.hpp"
#include "simulator/runtime/streams/graphs.hpp"
#include "simulator/runtime/timing/estimator.hpp"

namespace warpbook::simulator::runtime {

struct Settings {
    enum class Mode : std::uint8_t { run, unchecked, check, count };

    // See simulator/interface/settings.hpp.
    static Settings from_environment();

    bool is_whole_program() const { return mode == Mode::run || mode == Mode::unchecked; }
    // The host's code then announces none of its accesses.
    bool is_optimised() const { return mode == Mode::unchecked || mode == Mode::count; }

    Mode mode = Mode::run;
    std::size_t cores = 1;
    bool shows_progress = false;
    bool profiles = false;
    bool draws = false;  // A whole program, for a page.
    report::StepChoice step_choice{};
    std::optional<report::CardConstants> card{};
    std::vector<std::string> system_folders{};
    std::string addr2line = "addr2line";
    std::string resources{};
    std::string cuda_libraries{};
};

// The detectors that follow the whole program. Those of a single launch are in detectors/detector.hpp.
struct HostDetectors {
    HostDetectors(machine::Memory& memory, wording::Sources& sources, HostThreads& threads)
        : stream_order(sources, [&threads]() -> const VectorClock& { return threads.known(); }),
          accesses(memory, sources, stream_order),
          non_finite(sources) {}

    detectors::StreamOrder stream_order;
    detectors::HostAccesses accesses;
    detectors::NonFiniteValues non_finite;
    detectors::LiveHandles handles;
};

// Each part guards its own data. Work that needs several is a method here, or a function that takes a Call.
class Runtime {
public:
    explicit Runtime(Settings settings);

    // Hold it while you use a part.
    [[nodiscard]] std::unique_lock<std::recursive_mutex> lock() { return std::unique_lock(mutex_); }
    // Lets go of the lock for a moment, or until `wake_waiters`.
    void let_others_run();
    void wake_waiters() { changed_.notify_all(); }

    // Reports a bad read or write by the host, and ends the process if it would have crashed.
    void check_host_access(std::uint64_t address, std::uint64_t bytes, wording::HostUse use);
    // The same for an atomic or volatile one, through which the host may hear from a kernel.
    void check_atomic_host_access(std::uint64_t address, std::uint64_t bytes, Direction direction);
    void report_held_reads(bool of_all_threads = false);
    void remark_on_non_finite();
    // Returns when the operations are complete, which the calling thread then knows.
    void host_waited(const Call& call, const VectorClock& operations);
    void require_no_leaks(bool program_has_ended);
    // Code for Hopper has been loaded, so the devices become that, unless a card was chosen.
    void use_hopper();
    void reset_device(const Call& call);
    // The process is exiting with this status.
    void finish(int status);

    const Settings settings;
    Devices devices{settings.card};
    ResourceTable resources{settings.resources};
    Registry registry{devices.loader(), resources};
    Pools pools;
    CudaArrays arrays;
    HostThreads threads{!settings.is_optimised()};
    Streams streams{threads};
    Backlog backlog{*this};
    Graphs graphs;
    Repeats repeats{devices, settings.mode != Settings::Mode::unchecked};
    Reporter reporter;
    HostDetectors host_detectors{devices.memory(), reporter.sources(), threads};
    LentArrays lent_arrays;
    ActivityLog activity;
    PageRecorder page{activity, settings.step_choice, settings.is_whole_program()};
    Estimator estimator{settings};
    bool is_initialised = false;  // By cuInit, or by any call that implies it.
    // A harness sets these for sizes that are too large to simulate as usual.
    std::optional<std::uint64_t> instructions_left;
    std::optional<SampledRun> sampled_run;

private:
    void send_diagram();
    void look_for_non_finite(std::uint64_t address, std::uint64_t bytes);

    std::recursive_mutex mutex_;
    std::condition_variable_any changed_;
};

// The one behind the entry points. It is never destroyed, since static destructors still call CUDA.
Runtime& process_runtime();

// The host addresses that the detector of host accesses cares about, for the hooks to read without a lock.
inline std::atomic<std::uint64_t> watched_start{~0ULL};
inline std::atomic<std::uint64_t> watched_end{0};

}  // namespace warpbook::simulator::runtime
