// What atomics share with the other memory instructions.
#pragma once

#include "simulator/machine/decoder.hpp"

namespace warpbook::simulator::machine {

bool decode_atomic(Decoder& decoder);

// Takes the modifiers for space, ordering and scope, and emits an op with this address.
Op& emit_access(Decoder& decoder, BoundHandler run, const ptx::Operand& address, bool in_frame = false);

}  // namespace warpbook::simulator::machine
