#include "simulator/runtime/streams/capture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "simulator/wording/host_findings.hpp"

namespace warpbook::simulator::runtime {
namespace {

[[noreturn]] void break_capture(const Call& call, Capture& capture, cudaError_t error, report::Cause cause,
                                std::string_view complaint) {
    capture.invalidated = true;
    call.refuse(error, wording::finding_for_call(
                           cause, "The capture is broken", fmt::format("{} {}.", call.name, complaint),
                           {{call.sources().position(capture.graph.created_at), "the capture begins"}}));
}

bool is_this_threads(const Capture& capture) {
    return capture.thread == std::this_thread::get_id();
}

void add_all(std::vector<std::size_t>& nodes, const std::vector<std::size_t>& more) {
    for (const std::size_t node : more) {
        if (std::ranges::count(nodes, node) == 0) nodes.push_back(node);
    }
}

void require_unbroken(const Call& call, const Capture& capture) {
    if (capture.invalidated) call.fail(cudaErrorStreamCaptureInvalidated);
}

void require_open(const Call& call, const Event& event) {
    call.require(!event.captured.capture || !event.captured.capture->ended,
                 "api-misuse/capture-event-used-outside",
                 "was given an event that was last recorded during a capture. Such a record only becomes an "
                 "edge of the graph, and never happens. Record the event before or after cudaGraphLaunch");
}

// A node that the capture's own stream does not come after.
const Node* unjoined_node(const Graph& graph, const Stream& origin) {
    std::vector<bool> joined(graph.nodes.size());
    for (const std::size_t node : origin.captured.nodes) joined[node] = true;
    for (std::size_t node = graph.nodes.size(); node-- > 0;) {
        if (!joined[node]) return &graph.nodes[node];
        for (const std::size_t earlier : graph.nodes[node].after) joined[earlier] = true;
    }
    return nullptr;
}

}  // namespace

bool is_captured(const Call& call, const Stream& stream) {
    if (stream.captured.capture) {
        require_unbroken(call, *stream.captured.capture);
        return true;
    }
    if (!stream.is_legacy() || call.runtime.graphs.captures().empty()) return false;
    for (const Stream& other : call.runtime.streams.all()) {
        if (!other.captured.capture || !other.blocks(stream)) continue;
        break_capture(call, *other.captured.capture, cudaErrorStreamCaptureImplicit,
                      "api-misuse/capture-default-stream",
                      fmt::format("uses the default stream, which would have to wait for {0} while that is "
                                  "being captured. Give it {0}, in its Async form if it is a copy or a fill",
                                  wording::stream_name(call.sources(), other.name)));
    }
    return false;
}

void capture_node(Stream& stream, Node node) {
    std::vector<Node>& nodes = stream.captured.capture->graph.nodes;
    node.after = std::exchange(stream.captured.nodes, {nodes.size()});
    nodes.push_back(std::move(node));
}

void capture_record(const Call& call, Stream& stream, Event& event) {
    event.captured = stream.captured;
    event.recorded_at = call.stack;
}

bool capture_wait(const Call& call, Stream& stream, Event& event, bool external) {
    const bool captured = is_captured(call, stream);
    if (external) {
        call.require(captured, "api-misuse/capture-not-active",
                     "can wait for an external event only during a capture", cudaErrorIllegalState);
        capture_node(stream, event_node(call, cudaGraphNodeTypeWaitEvent, event));
        return true;
    }
    require_open(call, event);
    const std::shared_ptr<Capture>& capture = event.captured.capture;
    if (!capture) {
        if (captured && event.recorded_in) {
            break_capture(
                call, *stream.captured.capture, cudaErrorStreamCaptureIsolation,
                "api-misuse/capture-waits-for-outside-event",
                "makes a stream that is being captured wait for an event that was recorded outside the "
                "capture. Wait for it before cudaGraphLaunch instead, or, if its stream was meant to be part "
                "of the graph, have that stream first wait for an event from this one");
        }
        return captured;
    }
    if (stream.is_legacy())
        break_capture(call, *capture, cudaErrorStreamCaptureImplicit, "api-misuse/capture-default-stream",
                      "would draw the default stream into a capture, which it cannot be part of");
    if (captured && stream.captured.capture != capture) {
        capture->invalidated = true;
        break_capture(
            call, *stream.captured.capture, cudaErrorStreamCaptureMerge, "api-misuse/capture-merged",
            "would merge two captures. Begin one, and let the other stream join it by waiting for an event");
    }
    stream.captured.capture = capture;
    add_all(stream.captured.nodes, event.captured.nodes);
    return true;
}

void begin_capture(const Call& call, Stream& stream, cudaStreamCaptureMode mode) {
    call.require(static_cast<unsigned>(mode) <= cudaStreamCaptureModeRelaxed,
                 "was given a mode that is no cudaStreamCaptureMode");
    call.require(!stream.is_legacy(), "api-misuse/capture-default-stream",
                 "cannot capture the default stream. Create a stream for the capture",
                 cudaErrorStreamCaptureUnsupported);
    call.require(!stream.captured.capture, "api-misuse/capture-still-active",
                 "was given a stream that is already being captured", cudaErrorIllegalState);
    stream.captured = {
        std::make_shared<Capture>(Capture{call.runtime.graphs.create(call, false), stream, mode})};
    call.runtime.graphs.add_capture(stream.captured.capture);
}

Graph& end_capture(const Call& call, Stream& stream) {
    const std::shared_ptr<Capture> capture = stream.captured.capture;
    call.require(capture != nullptr, "api-misuse/capture-not-active",
                 "was given a stream that is not being captured", cudaErrorIllegalState);
    if (&capture->origin != &stream)
        break_capture(call, *capture, cudaErrorStreamCaptureUnmatched,
                      "api-misuse/capture-ended-in-other-stream",
                      "must be given the stream in which the capture began");
    const Node* unjoined = unjoined_node(capture->graph, stream);
    close_capture(call.runtime, capture);
    call.require(capture->mode == cudaStreamCaptureModeRelaxed || is_this_threads(*capture),
                 "api-misuse/capture-ended-in-other-thread",
                 "must be called by the host thread that began the capture",
                 cudaErrorStreamCaptureWrongThread);
    require_unbroken(call, *capture);
    if (unjoined) {
        call.refuse(
            cudaErrorStreamCaptureUnjoined,
            wording::finding_for_call(
                "api-misuse/capture-not-joined", "A branch of the capture was never joined",
                fmt::format("The capture ends, but {} does not wait for {} in a stream that it forked. "
                            "Record an event at the end of that stream, and have this one wait for it.",
                            wording::stream_name(call.sources(), stream.name),
                            unjoined->work.what.empty() ? unjoined->call : unjoined->work.what),
                {{call.sources().position(unjoined->added_at), "nothing waits for this"}}));
    }
    return capture->graph;
}

void close_capture(Runtime& runtime, const std::shared_ptr<Capture>& capture) {
    capture->ended = true;
    runtime.graphs.drop_captures([](const Capture& each) { return each.ended; });
    for (Stream& stream : runtime.streams.all()) {
        if (stream.captured.capture && stream.captured.capture->ended) stream.captured = {};
    }
}

void forbid_in_strict_capture(const Call& call) {
    const cudaStreamCaptureMode own_mode = this_thread().capture_mode;
    for (const auto& capture : call.runtime.graphs.captures()) {
        const bool forbids =
            is_this_threads(*capture)
                ? own_mode != cudaStreamCaptureModeRelaxed && capture->mode != cudaStreamCaptureModeRelaxed
                : own_mode == cudaStreamCaptureModeGlobal && capture->mode == cudaStreamCaptureModeGlobal;
        if (forbids)
            break_capture(call, *capture, cudaErrorStreamCaptureUnsupported,
                          "api-misuse/capture-forbidden-call",
                          "cannot become part of a graph, and is not allowed while a stream is being "
                          "captured. Call it before the capture begins or after it ends");
    }
}

void forbid_in_any_capture(const Call& call) {
    for (const auto& capture : call.runtime.graphs.captures()) {
        if (capture->origin.name.device == call.device) forbid_if_captured(call, capture->origin);
    }
}

void forbid_if_captured(const Call& call, const Stream& stream) {
    if (!is_captured(call, stream)) return;
    break_capture(call, *stream.captured.capture, cudaErrorStreamCaptureUnsupported,
                  "api-misuse/capture-host-waits",
                  "waits for a stream that is being captured. Captured work does not run, so there is "
                  "nothing to wait for: wait after cudaGraphLaunch instead");
}

void forbid_if_captured(const Call& call, const Event& event) {
    require_open(call, event);
    if (!event.captured.capture) return;
    break_capture(call, *event.captured.capture, cudaErrorCapturedEvent, "api-misuse/capture-host-waits",
                  "was given an event that was recorded in a capture. Captured work does not run, so there "
                  "is nothing to wait for");
}

void forbid_callback_if_captured(const Call& call, const Stream& stream) {
    if (!is_captured(call, stream)) return;
    break_capture(call, *stream.captured.capture, cudaErrorStreamCaptureUnsupported,
                  "api-misuse/capture-callback",
                  "cannot become part of a graph, and its stream is being captured. Use cudaLaunchHostFunc, "
                  "which can");
}

void remark_if_left_out_of_capture(const Call& call, const Work& work) {
    const auto& captures = call.runtime.graphs.captures();
    if (std::ranges::none_of(captures, [](const auto& capture) { return is_this_threads(*capture); })) return;
    call.remark(fmt::format(
        "{} is in a stream that is not being captured. It runs once, now, and is not part of the graph.",
        wording::capitalized(work.what)));
}

}  // namespace warpbook::simulator::runtime
