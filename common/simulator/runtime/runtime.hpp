// All the state behind the CUDA runtime's entry points.
#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <functional>
#include <mutex>
#include <set>

#include "simulator/detectors/handles.hpp"
#include "simulator/interface/activity.hpp"
#include "simulator/runtime/graphs.hpp"
#include "simulator/runtime/host_watch.hpp"
#include "simulator/runtime/pools.hpp"
#include "simulator/runtime/registry.hpp"
#include "simulator/runtime/reporter.hpp"
#include "simulator/runtime/streams.hpp"

namespace warpbook::simulator::runtime {

struct Settings {
    enum class Mode : std::uint8_t { run, check, count };

    // See simulator/settings.hpp.
    static Settings from_environment();

    Mode mode = Mode::run;
    std::vector<std::string> system_folders{};
    std::string addr2line = "addr2line";
};

// What a program can set for each device, and cudaDeviceReset puts back.
struct DeviceSettings {
    unsigned flags = cudaDeviceMapHost;
    std::array<bool, machine::device_count> peers{};  // The devices whose memory its kernels may use.
    cudaFuncCache cache = cudaFuncCachePreferNone;
    std::map<cudaLimit, std::size_t> limits{
        {cudaLimitStackSize, 1024},
        {cudaLimitPrintfFifoSize, 8 << 20},
        {cudaLimitMallocHeapSize, 8 << 20},
    };
};

// Launches and calls since counting began. Their lines are looked up all at once when it ends.
struct Counting {
    Activity activity{};
    std::vector<machine::HostStack> launch_stacks{};
    std::vector<machine::HostStack> call_stacks{};
    std::vector<machine::HostStack> step_stacks{};
    std::vector<const detectors::StreamName*> step_streams{};
};

class Runtime {
public:
    explicit Runtime(Settings settings);

    // Runs the work at once and notes its place among the streams, unless the stream is being captured.
    void submit(Call& call, Stream& stream, const Work& work);
    // What can be done with a turn in a stream or in a graph.
    void perform(Call& call, Turn turn, const Work& work);
    void record(Call& call, Turn turn, Event& event);
    void make_stream_wait(Call& call, Turn turn, const Event& event);
    // The host waits until these operations are complete, and learns if a kernel among them failed.
    void wait(Call& call, const Clock& clock);
    void wait(Call& call, const Stream& stream);
    void wait(Call& call, const Event& event);
    // Keep a step for the timeline, and an ordering for the findings.
    void note(const Call& call, Turn turn, Step step);
    void note(const Call& call, const Stream* stream, Step step);
    void remember(detectors::Ordering ordering);
    std::uint64_t next_sequence() { return ++sequence_; }
    void flush_printed();

    // After a kernel has failed, nothing more runs. The error is returned once the host has waited.
    void kernel_failed(cudaError_t error) { unnoticed_error_ = error; }
    cudaError_t sticky_error() const { return sticky_error_; }
    void reset(int number);
    void require_no_leaks(bool program_has_ended);
    // The process is exiting with this status.
    void finish(int status);

    // Null unless counting.
    Counting* counting() { return counting_ ? &*counting_ : nullptr; }
    void start_counting() { counting_.emplace(); }
    Activity stop_counting();

    const Settings settings;
    std::recursive_mutex mutex;
    machine::Device device;
    detectors::Sources sources;
    Reporter reporter;
    Registry registry{device.loader};
    Streams streams;
    Graphs graphs;
    std::vector<std::shared_ptr<Capture>> captures;  // Those under way.
    detectors::Handles handles;
    detectors::StreamOrder order{sources};
    HostWatch host_watch{device, sources, order};
    Pools pools;
    std::array<DeviceSettings, machine::device_count> device_settings;
    std::set<const machine::Region*> variables_set;  // Those that the host has copied to, or can.
    std::map<const machine::Region*, unsigned> host_flags;
    const machine::Launch* running_launch = nullptr;
    bool ran_out_of_memory = false;
    bool maps_touches = false;  // For both, see Probe.
    std::function<void()> last_words;

private:
    void finish_waiting(Call& call, const Clock& clock);

    std::uint64_t sequence_ = 0;
    Step::Id held_until_{};  // The operation whose finding the reporter holds back.
    cudaError_t unnoticed_error_ = cudaSuccess;
    cudaError_t sticky_error_ = cudaSuccess;
    std::optional<Counting> counting_;
};

// The one behind the entry points. It is never destroyed, since static destructors still call CUDA.
Runtime& process_runtime();

// The host addresses that `process_runtime().host_watch` cares about, for the hooks to read without a lock.
inline std::atomic<std::uint64_t> watched_start{~0ULL};
inline std::atomic<std::uint64_t> watched_end{0};

}  // namespace warpbook::simulator::runtime
