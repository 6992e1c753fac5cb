// Streams, events, and host functions in streams.
#include <fmt/format.h>

#include <algorithm>

#include "simulator/runtime/peers.hpp"
#include "simulator/runtime/streams/capture.hpp"
#include "simulator/runtime/streams/scheduling.hpp"

namespace warpbook::simulator::runtime {
namespace {

using StreamKind = wording::StreamName::Kind;

constexpr int greatest_priority = -5;

// Work that the host has not waited for is "not ready" once and complete when asked again, so that a polling
// loop ends and a query whose answer is ignored orders nothing. Work in the backlog really is not ready.
template <class StreamOrEvent>
void query(Call& call, StreamOrEvent& asked, const VectorClock& clock) {
    call.runtime.backlog.advance();
    if (call.runtime.backlog.holds_any_of(clock) ||
        (!call.runtime.streams.is_complete(clock) && !asked.queried.includes(clock))) {
        asked.queried = clock;
        call.runtime.host_detectors.stream_order.remember({.kind = wording::SyncCall::Kind::failed_query,
                                                           .call = call.name,
                                                           .at = call.stack,
                                                           .covers = clock});
        call.fail(cudaErrorNotReady);
    }
    host_wait(call, asked);
}

// A stream or an event that the host may wait for.
template <class StreamOrEvent>
StreamOrEvent& awaitable(const Call& call, StreamOrEvent& awaited) {
    forbid_if_captured(call, awaited);
    forbid_in_strict_capture(call);
    return awaited;
}

void run_on_host(Call& call, cudaStream_t handle, std::function<void()> function) {
    submit(call, call.stream(handle), host_function(std::move(function)));
}

void require_complete(const Call& call, const Event& event, std::string_view which) {
    forbid_if_captured(call, event);
    call.require(event.timed, "api-misuse/event-without-timing",
                 fmt::format("was given a {} event that was created with cudaEventDisableTiming", which),
                 cudaErrorInvalidResourceHandle);
    call.require(event.recorded_in != nullptr, "api-misuse/event-never-recorded",
                 fmt::format("was given a {} event that was never recorded", which),
                 cudaErrorInvalidResourceHandle);
    if (call.runtime.streams.is_complete(event.clock)) return;
    call.refuse(
        cudaErrorNotReady,
        wording::finding_for_call(
            "stream-order/elapsed-time-too-early", "The time is read before the event has happened",
            fmt::format("cudaEventRecord only puts the {0} event into a stream, and nothing has waited for "
                        "the stream to reach it. Call cudaEventSynchronize on the {0} event first.",
                        which),
            {{call.sources().position(event.recorded_at), "recorded here"}}));
}

}  // namespace

WARPBOOK_ENTRY cudaError_t cudaStreamCreateWithPriority(cudaStream_t* handle, unsigned flags, int priority) {
    return enter("cudaStreamCreate", [&](Call& call) {
        cudaStream_t& result = call.out(handle);
        call.require(flags <= cudaStreamNonBlocking,
                     "needs the flag cudaStreamDefault or cudaStreamNonBlocking");
        Stream& stream = call.runtime.streams.create(
            flags == cudaStreamDefault ? StreamKind::blocking : StreamKind::non_blocking, call.device);
        stream.priority = std::clamp(priority, greatest_priority, 0);
        result = Streams::handle_of(stream);
        stream.name.creation = call.handle_created(result, {"stream", "cudaStreamDestroy"}, handle);
    });
}

WARPBOOK_ENTRY cudaError_t cudaStreamCreateWithFlags(cudaStream_t* handle, unsigned flags) {
    return cudaStreamCreateWithPriority(handle, flags, 0);
}

WARPBOOK_ENTRY cudaError_t cudaStreamCreate(cudaStream_t* handle) {
    return cudaStreamCreateWithFlags(handle, cudaStreamDefault);
}

WARPBOOK_ENTRY cudaError_t cudaStreamDestroy(cudaStream_t handle) {
    return enter(__func__, [&](Call& call) {
        Stream& stream = call.stream(handle);
        call.require(handle == Streams::handle_of(stream), "cannot destroy a default stream",
                     cudaErrorInvalidResourceHandle);
        stream.destroyed = true;
        call.handle_destroyed(handle);
        if (const auto capture = stream.captured.capture; capture && &capture->origin == &stream)
            close_capture(call.runtime, capture);
    });
}

WARPBOOK_ENTRY cudaError_t cudaStreamGetFlags(cudaStream_t handle, unsigned* flags) {
    return enter(__func__, [&](Call& call) {
        call.out(flags) = call.stream(handle).name.kind == StreamKind::non_blocking ? cudaStreamNonBlocking
                                                                                    : cudaStreamDefault;
    });
}

WARPBOOK_ENTRY cudaError_t cudaStreamGetPriority(cudaStream_t handle, int* priority) {
    return enter(__func__, [&](Call& call) { call.out(priority) = call.stream(handle).priority; });
}

WARPBOOK_ENTRY cudaError_t cudaStreamGetId(cudaStream_t handle, unsigned long long* id) {
    return enter(__func__, [&](Call& call) { call.out(id) = call.stream(handle).name.number + 1; });
}

#if CUDART_VERSION >= 12080
WARPBOOK_ENTRY cudaError_t cudaStreamGetDevice(cudaStream_t handle, int* device) {
    return enter(__func__, [&](Call& call) { call.out(device) = call.stream(handle).name.device; });
}
#endif

WARPBOOK_ENTRY cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    if (least) *least = 0;
    if (greatest) *greatest = greatest_priority;
    return cudaSuccess;
}

WARPBOOK_ENTRY cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
    return enter(__func__, [&](Call& call) { host_wait(call, awaitable(call, call.stream(handle))); });
}

WARPBOOK_ENTRY cudaError_t cudaStreamQuery(cudaStream_t handle) {
    return enter(__func__, [&](Call& call) {
        Stream& stream = awaitable(call, call.stream(handle));
        query(call, stream, call.runtime.streams.completion(stream));
    });
}

WARPBOOK_ENTRY cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t event, unsigned flags) {
    return enter(__func__, [&](Call& call) {
        call.require(flags <= cudaEventWaitExternal, "was given a flag that it does not know");
        Stream& stream = call.stream(handle);
        Event& awaited = call.event(event);
        if (!capture_wait(call, stream, awaited, flags == cudaEventWaitExternal))
            make_stream_wait(call, call.runtime.streams.advance(stream), awaited);
    });
}

WARPBOOK_ENTRY cudaError_t cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t function, void* data) {
    return enter(__func__, [&](Call& call) {
        call.require(function != nullptr, "was given no function");
        run_on_host(call, handle, [=] { function(data); });
    });
}

WARPBOOK_ENTRY cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback,
                                                 void* data, unsigned flags) {
    return enter(__func__, [&](Call& call) {
        call.require(callback != nullptr && flags == 0, "needs a function, and 0 for its flags");
        forbid_callback_if_captured(call, call.stream(handle));
        run_on_host(call, handle, [=] { callback(handle, cudaSuccess, data); });
    });
}

WARPBOOK_ENTRY cudaError_t cudaEventCreateWithFlags(cudaEvent_t* handle, unsigned flags) {
    return enter("cudaEventCreate", [&](Call& call) {
        cudaEvent_t& result = call.out(handle);
        const bool timed = (flags & cudaEventDisableTiming) == 0;
        const unsigned known =
            cudaEventBlockingSync | cudaEventDisableTiming | (timed ? 0 : cudaEventInterprocess);
        call.require((flags & ~known) == 0,
                     "was given flags that it does not know, or that do not go together");
        Event& event = call.runtime.streams.create_event();
        result = call.runtime.streams.handle_of_last_event();
        event.device = call.device;
        event.timed = timed;
        event.creation = call.handle_created(result, {"event", "cudaEventDestroy"}, handle);
    });
}

WARPBOOK_ENTRY cudaError_t cudaEventCreate(cudaEvent_t* handle) {
    return cudaEventCreateWithFlags(handle, cudaEventDefault);
}

WARPBOOK_ENTRY cudaError_t cudaEventDestroy(cudaEvent_t handle) {
    return enter(__func__, [&](Call& call) {
        call.event(handle).destroyed = true;
        call.handle_destroyed(handle);
    });
}

WARPBOOK_ENTRY cudaError_t cudaEventRecordWithFlags(cudaEvent_t handle, cudaStream_t stream_handle,
                                                    unsigned flags) {
    return enter("cudaEventRecord", [&](Call& call) {
        Event& event = call.event(handle);
        call.require(flags <= cudaEventRecordExternal, "was given a flag that it does not know");
        Stream& stream = call.stream(stream_handle);
        require_same_device(call, event, stream);
        if (!is_captured(call, stream)) {
            call.require(flags == cudaEventRecordDefault, "api-misuse/capture-not-active",
                         "can record an external event only during a capture", cudaErrorIllegalState);
            record_event(call, call.runtime.streams.advance(stream), event);
        } else if (flags == cudaEventRecordExternal) {
            capture_node(stream, event_node(call, cudaGraphNodeTypeEventRecord, event));
        } else {
            capture_record(call, stream, event);
        }
    });
}

WARPBOOK_ENTRY cudaError_t cudaEventRecord(cudaEvent_t handle, cudaStream_t stream) {
    return cudaEventRecordWithFlags(handle, stream, cudaEventRecordDefault);
}

WARPBOOK_ENTRY cudaError_t cudaEventSynchronize(cudaEvent_t handle) {
    return enter(__func__, [&](Call& call) { host_wait(call, awaitable(call, call.event(handle))); });
}

WARPBOOK_ENTRY cudaError_t cudaEventQuery(cudaEvent_t handle) {
    return enter(__func__, [&](Call& call) {
        Event& event = awaitable(call, call.event(handle));
        query(call, event, event.clock);
    });
}

WARPBOOK_ENTRY cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
    return enter("cudaEventElapsedTime", [&](Call& call) {
        float& result = call.out(milliseconds);
        require_same_device(call, call.event(start), call.event(stop));
        require_complete(call, call.event(stop), "stop");
        require_complete(call, call.event(start), "start");
        log_step(call, nullptr,
                 {.kind = Step::Kind::elapsed_time,
                  .what = call.name,
                  .after = {{call.event(start).record, Step::Cause::event},
                            {call.event(stop).record, Step::Cause::event}}});
        const Estimator& estimator = call.runtime.estimator;
        result = static_cast<float>(
            1e3 * (estimator.end_of(call.event(stop).clock) - estimator.end_of(call.event(start).clock)));
        if (!call.runtime.settings.is_whole_program()) return;
        call.runtime.reporter.remark(
            {.text = "The times that events gave this program are estimates for " +
                     estimator.card(call.device).name +
                     ". They leave out the host's own work. --profile says what limits each kernel.",
             .topic = report::estimate_topic});
    });
}

}  // namespace warpbook::simulator::runtime
