// Puts work into streams, records events, and waits.
#pragma once

#include "simulator/runtime/call.hpp"

namespace warpbook::simulator::runtime {

// Runs the work, at once if it can, and notes its place among the streams, unless the stream is being
// captured.
void submit(Call& call, Stream& stream, const Work& work);

// What can be done with a slot in a stream or in a graph.
void perform(Call& call, StreamSlot slot, const Work& work);
void record_event(Call& call, StreamSlot slot, Event& event);
void make_stream_wait(Call& call, StreamSlot slot, const Event& event);

// Judges and logs work that has run.
void conclude(Call& call, StreamSlot slot, wording::Operation& operation, const Work& work, Effect effect);

// The host waits until these operations are complete, and learns if a kernel among them failed.
void host_wait(Call& call, const VectorClock& clock);
void host_wait(Call& call, const Stream& stream);
void host_wait(Call& call, const Event& event);

// Keeps a step for the timeline.
void log_step(const Call& call, StreamSlot slot, Step step);
void log_step(const Call& call, const Stream* stream, Step step);

}  // namespace warpbook::simulator::runtime
