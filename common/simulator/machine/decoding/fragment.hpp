// How a matrix for the tensor cores is shared out among the registers of a warp.
#pragma once

#include <vector>

#include "simulator/ptx/module.hpp"

namespace warpbook::simulator::machine {

// Of the product of an m × k matrix a and a k × n matrix b.
struct ProductShape {
    int m = 0;
    int n = 0;
    int k = 0;
};

class Fragment {
public:
    enum class Role : std::uint8_t { a, b, accumulator };

    Fragment(Role role, ProductShape shape, ptx::Type type);

    // The elements that each lane holds. WMMA's fragments of halves have room for more, and repeat them.
    int share() const { return static_cast<int>(places_.size()) / 32; }
    // Counted row by row.
    int place(int lane, int element) const { return places_[lane * share() + element % share()]; }

    ptx::Type type;
    int rows;
    int columns;

private:
    std::vector<std::uint16_t> places_;
};

}  // namespace warpbook::simulator::machine
