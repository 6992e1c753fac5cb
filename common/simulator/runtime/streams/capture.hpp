// Stream capture: work becomes the nodes of a graph instead of running, and some calls are forbidden.
#pragma once

#include "simulator/runtime/call.hpp"

namespace warpbook::simulator::runtime {

// Whether what the call gives to this stream goes into a graph. Fails if the stream's capture is broken, and
// refuses the default stream where it would have to wait for a capture.
bool is_captured(const Call& call, const Stream& stream);
void capture_node(Stream& stream, Node node);
void capture_record(const Call& call, Stream& stream, Event& event);
// Returns false if neither the stream nor the event is part of a capture.
bool capture_wait(const Call& call, Stream& stream, Event& event, bool external);

void begin_capture(const Call& call, Stream& stream, cudaStreamCaptureMode mode);
Graph& end_capture(const Call& call, Stream& stream);
// Frees all the streams of the capture.
void close_capture(Runtime& runtime, const std::shared_ptr<Capture>& capture);

// These refuse a call, and break the capture that forbids it.
void forbid_in_strict_capture(const Call& call);  // For what allocates, frees or may wait.
void forbid_in_any_capture(const Call& call);     // On the call's device.
void forbid_if_captured(const Call& call, const Stream& stream);
void forbid_if_captured(const Call& call, const Event& event);
void forbid_callback_if_captured(const Call& call, const Stream& stream);

void remark_if_left_out_of_capture(const Call& call, const Work& work);

}  // namespace warpbook::simulator::runtime
