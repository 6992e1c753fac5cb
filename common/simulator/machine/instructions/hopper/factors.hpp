// The factors of wgmma, fetched from registers or through a descriptor.
#pragma once

#include <vector>

#include "simulator/machine/execution/warp.hpp"

namespace warpbook::simulator::machine {

// Some rows of A, or columns of B: each is a line of `depth` elements.
struct Factor {
    static constexpr int depth = 16;

    explicit Factor(int lines)
        : lines(lines), numbers(static_cast<std::size_t>(lines) * depth), marks(lines, defined) {}

    void set(int line, int k, Datum element, bool is_bfloat);

    int lines;
    std::vector<double> numbers;  // [k][line]
    std::vector<Mark> marks;      // For each line.
};

struct FactorLayout {
    bool is_bfloat = false;
    bool is_transposed = false;  // Neighbours in memory are in different lines.
};

// The warp's 16 rows, from exchange::a.
Factor factor_in_registers(Warp& warp, const Op& op, bool is_bfloat);
// Announces the access.
Factor factor_in_shared_memory(Warp& warp, const Op& op, std::uint64_t descriptor, int first_line, int lines,
                               FactorLayout layout);

}  // namespace warpbook::simulator::machine
