// The largest sizes that an exercise allows. Small cases cannot show a capped grid, a block count that was
// rounded in a float, or an index that overflows, and these sizes are too large to simulate whole:
//
//   for (const int n : huge_lengths()) {
//       const auto a = huge_input<float>("a", n);
//       const auto sum = huge_output<float>("sum", n);
//       ragged_tail(a.device(), a.device(), sum.device(), n);
//   }
//
// Each launch runs only a sample of its blocks, on zeros. The answer fails if a launch is refused, if a block
// leaves its buffer, if two blocks do the same work, or if all the blocks together cannot reach every
// element. Compare no results in such a loop. On a GPU it does not run.
#pragma once

#include "harness/cases.hpp"
#include "harness/sparse_buffer.hpp"

namespace warpbook::harness {

inline constexpr int most_elements = 1 << 30;
inline constexpr int longest_side = 65'535;

// Up to `limits.most`, or else most_elements.
Cases<int> huge_lengths(Limits limits = {});

// Wide, tall and both. No side is longer than its limit, or else longest_side, and there are at most
// `elements`.
Cases<Shape> huge_shapes(Limits width = {}, Limits height = {}, int elements = most_elements);

// For sizes of another kind.
template <typename T>
Cases<T> huge_case(T value, std::string name) {
    Cases<T> cases;
    cases.add(std::move(value), std::move(name), Trial::sampled);
    return cases;
}

namespace detail {
void demand_coverage(const Buffer& buffer, bool is_written, std::size_t bytes_of_each);
}

// The answer must read all of it.
template <typename T>
SparseBuffer<const T> huge_input(std::string_view name, Extent extent) {
    SparseBuffer<const T> buffer(name, extent);
    detail::demand_coverage(buffer, false, sizeof(T));
    return buffer;
}

// The answer must write every element, or at least this many bytes of each. It may read them too.
template <typename T>
SparseBuffer<T> huge_output(std::string_view name, Extent extent, std::size_t bytes_of_each = sizeof(T)) {
    SparseBuffer<T> buffer(name, extent);
    detail::demand_coverage(buffer, true, bytes_of_each);
    return buffer;
}

// The answer may use as much of it as it likes.
template <typename T>
SparseBuffer<T> huge_buffer(std::string_view name, Extent extent) {
    return {name, extent};
}

}  // namespace warpbook::harness
