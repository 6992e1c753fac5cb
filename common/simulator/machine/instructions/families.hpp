// What the families of instructions, one to a file, offer to the decoder and to each other.
#pragma once

#include "simulator/machine/decoding/decoder.hpp"

namespace warpbook::simulator::machine {

void run_copy(Warp& warp, const Op& op, Mask lanes);
void run_negation(Warp& warp, const Op& op, Mask lanes);
// An op that, if it is reached, says what is not supported.
void emit_unsupported(Decoder& decoder, std::string what);

// Extends an integer to 32 or 64 bits, by its sign if `from` is signed.
void emit_widening(Decoder& decoder, Operand to, Operand from);
Operand emit_negation(Decoder& decoder, Operand predicate);
// Reads a register such as %tid.x.
RowId emit_special(Decoder& decoder, std::string_view name, ptx::Type type);
void emit_frame_address(Decoder& decoder, Operand to, FrameAddress address);
// Takes the modifiers for space, ordering and scope, and emits an op with the address in `operand`.
Op& emit_access(Decoder& decoder, BoundHandler run, const ptx::Operand& operand, bool in_frame = false);
void emit_check(Decoder& decoder, const SubscriptCheck& check);
void emit_check(Decoder& decoder, const AlignmentCheck& check);
// cp.async.mbarrier.arrive
void decode_arrival_of_copies(Decoder& decoder);
// Returns false if the name is no function that the device provides.
bool emit_system_call(Decoder& decoder, std::string_view name, const Call& call);

}  // namespace warpbook::simulator::machine
