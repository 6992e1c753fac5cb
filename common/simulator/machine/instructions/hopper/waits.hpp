// For instructions at which lanes wait for other warps.
#pragma once

#include "simulator/machine/decoding/decoder.hpp"
#include "simulator/machine/execution/warp.hpp"

namespace warpbook::simulator::machine {

// Emits an op and a branch back to it. The op ends with `conclude_poll`.
void emit_wait(Decoder& decoder, BoundHandler poll);
// Lets those of the lanes go on that are not `kept`.
void conclude_poll(Warp& warp, const Op& op, Mask lanes, Mask kept, Poll::For what);

}  // namespace warpbook::simulator::machine
