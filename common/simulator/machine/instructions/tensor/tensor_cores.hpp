// What the tensor cores' instructions share. Operands and results pass through the exchange rows.
#pragma once

#include "simulator/machine/decoding/decoder.hpp"
#include "simulator/machine/execution/warp.hpp"

namespace warpbook::simulator::machine {

// Row by row, with marks.
using Matrix = std::vector<Datum>;

// Whether the mark is that of a variable with no value yet.
bool was_never_set(const Origins& origins, Mark mark);
// An accumulator that was never given a value gets this op as its origin.
Matrix gather(Warp& warp, const Op& op, const Fragment& fragment, RowId from);
// Fills `rows` rows of exchange::c.
void scatter(Warp& warp, const Fragment& fragment, const Matrix& matrix, int rows);

ProductShape take_shape(Decoder& decoder);
// Adds a fragment to the function, and returns its number. The operand is its registers, which must suffice.
std::uint32_t add_fragment(Decoder& decoder, std::size_t operand, Fragment fragment);
// Both take a list of registers whose elements have this type. `rows_of` is how many rows those fill.
void copy_fragment_to_exchange(Decoder& decoder, std::size_t operand, ptx::Type type, RowId to);
void copy_result_fragment(Decoder& decoder, ptx::Type type);
int rows_of(const Decoder& decoder, std::size_t operand, ptx::Type type);
// The op at which all 32 lanes meet.
Op& emit_whole_warp(Decoder& decoder, BoundHandler run);

}  // namespace warpbook::simulator::machine
