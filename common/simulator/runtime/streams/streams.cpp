#include "simulator/runtime/streams/streams.hpp"

#include <algorithm>

namespace warpbook::simulator::runtime {
namespace {

using StreamKind = Step::StreamKind;

constexpr std::uintptr_t first_stream_handle = 0x5700'0000'0000'0000;
constexpr std::uintptr_t first_event_handle = 0x5E00'0000'0000'0000;

}  // namespace

Stream& Streams::legacy(int device) {
    if (!legacy_[device]) legacy_[device] = &create(StreamKind::legacy, device);
    return *legacy_[device];
}

Stream& Streams::per_thread(int device) {
    Stream*& stream = per_thread_[{std::this_thread::get_id(), device}];
    if (!stream) stream = &create(StreamKind::per_thread, device);
    return *stream;
}

Stream& Streams::create(StreamKind kind, int device) {
    return streams_.emplace_back(Stream{{static_cast<std::uint32_t>(streams_.size()), kind, device}});
}

cudaStream_t Streams::handle_of(const Stream& stream) {
    return reinterpret_cast<cudaStream_t>(first_stream_handle + stream.name.number);
}

cudaEvent_t Streams::handle_of_last_event() const {
    return reinterpret_cast<cudaEvent_t>(first_event_handle + events_.size() - 1);
}

Stream* Streams::stream(cudaStream_t handle) {
    const std::uintptr_t number = reinterpret_cast<std::uintptr_t>(handle) - first_stream_handle;
    const bool ours = number < streams_.size() && streams_[number].name.kind != StreamKind::graph_branch;
    return ours ? &streams_[number] : nullptr;
}

Event* Streams::event(cudaEvent_t handle) {
    const std::uintptr_t number = reinterpret_cast<std::uintptr_t>(handle) - first_event_handle;
    return number < events_.size() ? &events_[number] : nullptr;
}

VectorClock Streams::frontier(const Stream& stream) const {
    VectorClock clock = stream.clock;
    clock.join(threads_.known());
    clock.join(serialized_);
    if (const Stream* legacy = legacy_before(stream)) clock.join(legacy->clock);
    if (!stream.is_legacy()) return clock;
    for (const Stream& other : streams_) {
        if (other.blocks(stream) && !clock.includes(other.last())) clock.join(other.clock);
    }
    return clock;
}

std::vector<Step::Edge> Streams::predecessors(const Stream& stream) const {
    std::vector<Step::Edge> edges{{stream.last(), Step::Cause::same_stream}};
    const auto follow = [&](const Stream& other) {
        if (!stream.clock.includes(other.last()))
            edges.push_back({other.last(), Step::Cause::default_stream});
    };
    if (const Stream* legacy = legacy_before(stream)) follow(*legacy);
    if (!stream.is_legacy()) return edges;
    for (const Stream& other : streams_) {
        if (other.blocks(stream)) follow(other);
    }
    return edges;
}

VectorClock Streams::completion(const Stream& stream) const {
    return stream.is_legacy() ? frontier(stream) : stream.clock;
}

StreamSlot Streams::advance(Stream& stream) {
    StreamSlot slot{stream, stream, predecessors(stream)};
    stream.clock = frontier(stream);
    stream.clock.advance(stream.name.number);
    return slot;
}

// A queue can be used again by whatever comes after all that it holds, which keeps the clocks short.
Stream& Streams::branch(const VectorClock& before) {
    const auto free = std::ranges::find_if(streams_, [&](const Stream& queue) {
        return queue.name.kind == StreamKind::graph_branch && before.includes(queue.last());
    });
    Stream& queue = free != streams_.end() ? *free : create(StreamKind::graph_branch, 0);
    queue.clock = before;
    queue.clock.advance(queue.name.number);
    return queue;
}

VectorClock Streams::everything() const {
    VectorClock clock;
    for (const Stream& stream : streams_) clock.join(stream.clock);
    return clock;
}

// A graph's branches all end in the stream that it was launched in.
VectorClock Streams::everything_on(int device) const {
    VectorClock clock = serialized_;
    for (const Stream& stream : streams_) {
        if (stream.name.device == device && stream.name.kind != StreamKind::graph_branch)
            clock.join(stream.clock);
    }
    return clock;
}

void Streams::destroy_all(int device) {
    for (Stream& stream : streams_) {
        if (stream.name.device != device) continue;
        stream.destroyed =
            stream.name.kind == StreamKind::blocking || stream.name.kind == StreamKind::non_blocking;
        stream.captured = {};
    }
    for (Event& event : events_) event.destroyed = event.destroyed || event.device == device;
}

void Streams::note_kernel(const wording::Operation& launch, const detectors::Footprint& footprint) {
    last_kernels_[launch.id.lane] = {launch.id, launch.graph_launch,
                                     std::make_shared<detectors::EarlierKernel>(
                                         detectors::EarlierKernel{launch.what, launch.issued_at, footprint})};
}

std::shared_ptr<const detectors::EarlierKernel> Streams::running_kernel_before(
    const wording::Operation& launch) const {
    const auto found = last_kernels_.find(launch.id.lane);
    if (found == last_kernels_.end()) return nullptr;
    const LastKernel& last = found->second;
    const bool is_just_before =
        last.id.turn + 1 == launch.id.turn && last.graph_launch == launch.graph_launch;
    return is_just_before && !is_complete(last.id) ? last.kernel : nullptr;
}

}  // namespace warpbook::simulator::runtime
