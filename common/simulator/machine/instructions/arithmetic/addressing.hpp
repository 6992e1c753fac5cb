// The 64-bit arithmetic that stands before nearly every access: base + index * size.
#pragma once

#include "simulator/machine/decoding/op.hpp"

namespace warpbook::simulator::machine {

void run_wide_add(Warp& warp, const Op& op, Mask lanes);
// By the second input.
void run_wide_shift_left(Warp& warp, const Op& op, Mask lanes);
// A word extended to 64 bits, by its sign if its operand is signed.
void run_extension(Warp& warp, const Op& op, Mask lanes);
// The same, and then shifted left by 1 to 31 bits.
BoundHandler shifted_extension(int bits);

}  // namespace warpbook::simulator::machine
