// Streams and events, and the order of their work.
#pragma once

#include <cuda_runtime_api.h>

#include <deque>
#include <map>
#include <memory>
#include <thread>

#include "simulator/detectors/footprint.hpp"
#include "simulator/machine/memory/memory.hpp"
#include "simulator/runtime/host/threads.hpp"
#include "simulator/wording/operations.hpp"

namespace warpbook::simulator::runtime {

using wording::VectorClock;

struct Capture;

// A point in a graph that is being captured.
struct CapturePoint {
    std::shared_ptr<Capture> capture{};
    std::vector<std::size_t> nodes{};  // Those that whatever comes next depends on.
};

struct Stream {
    wording::StreamName name{};
    int priority = 0;
    bool destroyed = false;
    VectorClock clock{};    // What the next operation will come after.
    VectorClock queried{};  // The clock when a query last said "not ready".
    CapturePoint captured{};
    std::map<cudaStreamAttrID, cudaStreamAttrValue> hints{};

    Step::Id last() const { return {name.number, clock[name.number]}; }
    bool is_legacy() const { return name.kind == Step::StreamKind::legacy; }
    // It waits for its device's default stream, and that for it.
    bool is_blocking() const {
        return name.kind == Step::StreamKind::blocking || name.kind == Step::StreamKind::per_thread;
    }
    bool blocks(const Stream& legacy) const { return is_blocking() && name.device == legacy.name.device; }
};

struct Event {
    wording::Creation creation{};
    int device = 0;
    bool timed = true;
    bool destroyed = false;
    const Stream* recorded_in = nullptr;
    machine::HostStack recorded_at{};
    Step::Id record{};
    VectorClock clock{};
    VectorClock queried{};
    CapturePoint captured{};  // If it was last recorded in a capture.
};

// The place that an operation has taken: it is `queue.last()`.
struct StreamSlot {
    Stream& queue;         // The stream, or a branch of a graph.
    const Stream& stream;  // The same, or the one that the graph was launched in.
    std::vector<Step::Edge> after{};
    std::uint64_t graph_launch = 0;
};

class Streams {
public:
    explicit Streams(HostThreads& threads) : threads_(threads) { legacy(0); }

    // Each device has default streams of its own, which are made when they are first asked for.
    Stream& legacy(int device);
    Stream& per_thread(int device);
    Stream& create(Step::StreamKind kind, int device);
    Event& create_event() { return events_.emplace_back(); }

    // A handle is a number, so that a stray one is recognised. Null if it is none of ours.
    static cudaStream_t handle_of(const Stream& stream);
    cudaEvent_t handle_of_last_event() const;
    Stream* stream(cudaStream_t handle);
    Event* event(cudaEvent_t handle);

    // All that something issued to the stream now would come after, the default stream's rules included.
    VectorClock frontier(const Stream& stream) const;
    // The same as edges, less those from the host's waits.
    std::vector<Step::Edge> predecessors(const Stream& stream) const;
    // All that is complete once the stream is.
    VectorClock completion(const Stream& stream) const;
    VectorClock everything() const;
    VectorClock everything_on(int device) const;

    // Issues an operation.
    StreamSlot advance(Stream& stream);
    // Issues a node of a graph that comes after `before` and nothing else. Returns its queue.
    Stream& branch(const VectorClock& before);

    std::deque<Stream>& all() { return streams_; }
    void destroy_all(int device);

    // Whether the calling thread knows an operation, or all those of a clock, to be complete.
    bool is_complete(const auto& operations) const { return threads_.known().includes(operations); }
    void note_kernel(const wording::Operation& launch, const detectors::Footprint& footprint);
    // Null unless the operation just before that one in its queue is a kernel, which nobody has waited for.
    std::shared_ptr<const detectors::EarlierKernel> running_kernel_before(
        const wording::Operation& launch) const;
    // Whatever is issued later, to any stream of any device, comes after this stream's work so far.
    void serialize_after(const Stream& stream) { serialized_ = stream.clock; }

private:
    struct LastKernel {
        Step::Id id{};
        std::uint64_t graph_launch = 0;
        std::shared_ptr<const detectors::EarlierKernel> kernel{};
    };

    // The default stream that this one waits for, if there is one.
    const Stream* legacy_before(const Stream& stream) const {
        return stream.is_blocking() ? legacy_[stream.name.device] : nullptr;
    }

    HostThreads& threads_;
    std::deque<Stream> streams_;
    std::deque<Event> events_;
    std::array<Stream*, machine::device_count> legacy_{};
    std::map<std::pair<std::thread::id, int>, Stream*> per_thread_;
    VectorClock serialized_;
    std::map<std::uint32_t, LastKernel> last_kernels_;  // By queue.
};

}  // namespace warpbook::simulator::runtime
