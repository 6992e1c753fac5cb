// What follows from the shape of a decoded function's branches.
#pragma once

#include "simulator/machine/decoding/program.hpp"

namespace warpbook::simulator::machine {

// Sets `rank` and `joins` of every op, which decide where diverged lanes meet again. A branch's arms come
// before the code that follows them, and all of a loop before its exits; running the lowest rank first then
// lets the lanes that are ahead wait for the rest.
void rank_ops(Function& function);

// Sets `joins` alone.
void mark_joins(Function& function);

// The rows from `first_row` on that some path reads before it writes them. That is how PTX shows a
// variable which may not have been given a value.
std::vector<RowRange> rows_read_before_written(const Function& function, std::uint32_t first_row);

}  // namespace warpbook::simulator::machine
