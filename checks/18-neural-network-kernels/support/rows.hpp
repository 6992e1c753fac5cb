// The sizes and values that the checks of chapter 18 share.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <vector>

#include "exercises.hpp"
#include "harness/halves.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"

namespace rows {

using namespace warpbook::harness;
using reference::Doubles;
using reference::Floats;

Cases<RowMajor> each_size(std::initializer_list<RowMajor> sizes);

// Rows that fit no warp, block or vector load, and those that just do, up to most_columns. One has no rows.
Cases<RowMajor> awkward_sizes();

// Over 2^31 elements, and the most rows.
Cases<RowMajor> huge_sizes(int longest_row, int shortest_row = 3);

// Calls `time` with as many of the wanted rows as fit, at this many bytes for each element.
template <typename Time>
void with_timed_size(RowMajor wanted, std::size_t bytes_per_element, const Time& time) {
    const int without_gpu = std::max(2, (1 << 17) / wanted.columns);
    for (const int count : timed_length(bytes_per_element * wanted.columns, wanted.rows, without_gpu)) {
        const Case named(text("rows of ", wanted.columns));
        time(RowMajor{count, wanted.columns});
    }
}

inline std::int64_t elements_of(RowMajor size) {
    return Extent(size).elements();
}

// Uniform, from -spread to spread.
inline Floats around_zero(std::int64_t count, double spread) {
    return random_values<float>(count, -spread, spread);
}

// The smaller a probability, the larger the exponent that was rounded on the way to it.
Tolerance tolerance_of_probabilities(const Doubles& probabilities, int columns);

}  // namespace rows
