// Says what is wrong with a CSR matrix: which rule of the format it breaks, or else how it differs from the
// right one. It is arithmetic on the host, and makes no CUDA call.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "matrices.hpp"
#include "simulator/interface/probe.hpp"

namespace sparse {

// What a typical mistake gives.
struct WrongOffsets {
    std::string explanation;
    std::vector<int> offsets;
};

struct Wanted {
    const Matrix& matrix;
    const Matrix* parts = nullptr;  // Where entries are sums: the same matrix with an entry for each term.
    std::vector<WrongOffsets> mistakes{};
    bool in_any_order = false;  // Within a row.
};

struct Fault {
    enum class Array : std::uint8_t { offsets, columns, values };

    Array array = Array::offsets;
    std::string title{};
    std::string message{};
    int index = 0;  // In that array.
};

// `got` is an answer's arrays as they lie in memory, so it need keep none of the format's rules. Only the
// lengths are certain: height + 1 offsets, and at least the entries that are wanted.
std::optional<Fault> offsets_fault(const Matrix& got, const Wanted& wanted);
std::optional<Fault> entries_fault(const Matrix& got, const Wanted& wanted);  // Once the offsets are right.

// The row that holds entry k.
int row_of(const Matrix& matrix, int k);

template <typename Number>
bool is_unwritten(Number number) {
    return std::bit_cast<std::uint32_t>(number) == 0x01010101u * warpbook::simulator::unwritten_byte;
}

}  // namespace sparse
