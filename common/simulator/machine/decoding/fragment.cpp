#include "simulator/machine/decoding/fragment.hpp"

#include <algorithm>

#include "simulator/machine/memory/lanes.hpp"

namespace warpbook::simulator::machine {

// The matrix, or its transpose, is cut into blocks of eight lines. In each block four lanes share a line and
// hold one run of it each. PTX documents this for mma.sync; WMMA is made of those, and the conformance
// recording has its order.
Fragment::Fragment(Role role, ProductShape shape, ptx::Type type)
    : type(type), rows(role == Role::b ? shape.k : shape.m), columns(role == Role::a ? shape.k : shape.n) {
    // A wide product is worked out as its transpose, in which a and b change places.
    const bool wide = shape.n > shape.m;
    const bool transposed = role == Role::b || (role == Role::accumulator && wide);
    const int lines = transposed ? columns : rows;
    const int length = transposed ? rows : columns;
    const int run = role == Role::accumulator ? 2 : std::max(1, 4 / type.bytes());
    const int blocks_across = length / (4 * run);
    // The blocks come in columns of this many.
    const int stacked = role == (wide ? Role::a : Role::b) ? 1 : std::min(2, lines / 8);
    for (int lane = 0; lane < warp_size; ++lane) {
        for (int element = 0; element < rows * columns / warp_size; ++element) {
            const int block = element / run;
            const int line = 8 * (block / (stacked * blocks_across) * stacked + block % stacked) + lane / 4;
            const int along = (block / stacked % blocks_across * 4 + lane % 4) * run + element % run;
            places_.push_back(transposed ? along * columns + line : line * columns + along);
        }
    }
}

}  // namespace warpbook::simulator::machine
