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
// element. It also fails if a kernel goes all through a buffer at one length, and stops short at a greater.
// Compare no results in such a loop. On a GPU it does not run.
#pragma once

#include "harness/cases.hpp"
#include "harness/sparse_buffer.hpp"

namespace warpbook::harness {

inline constexpr int most_elements = 1 << 30;
// A grid has at most 65,535 blocks along y, so blocks of 8 rows reach a little further than this.
inline constexpr int longest_side = 500'000;
inline constexpr int longest_picture_side = 65'535;

// Up to `limits.most`, or else most_elements.
Cases<int> huge_lengths(Limits limits = {});

// Wide, tall and both. No side is longer than its limit, or else longest_side, and there are at most
// `elements`.
Cases<Shape> huge_shapes(Limits width = {}, Limits height = {}, int elements = most_elements);

inline Cases<Shape> huge_pictures() {
    return huge_shapes({.most = longest_picture_side}, {.most = longest_picture_side});
}

Cases<Volume> huge_volumes(std::initializer_list<Volume> volumes);

// For sizes of another kind.
template <typename T>
Cases<T> huge_case(T value, std::string name) {
    Cases<T> cases;
    cases.add(std::move(value), std::move(name), Trial::sampled);
    return cases;
}

// Not sampled, but run whole, so its results can be compared: for a size just above 2^24, where the timed
// case has none. Like that one, it is left out where there is no room for it.
template <typename T>
Cases<T> large_case(T value, std::string name) {
    Cases<T> cases;
    cases.add(std::move(value), std::move(name), Trial::large);
    return cases;
}

// How much of a huge buffer the answer must go through.
enum class Reach : std::uint8_t { any, reads_what_it_needs, reads_all, writes_all };

// For memory that the answer has allocated itself. `bytes_of_each` element must be moved.
void require_reach(Reach reach, std::string_view name, const void* start, Extent extent,
                   std::size_t element_bytes, std::size_t bytes_of_each);

namespace detail {

template <typename T>
SparseBuffer<T> huge(Reach reach, std::string_view name, Extent extent, Memory memory,
                     std::size_t bytes_of_each = sizeof(T)) {
    SparseBuffer<T> buffer(name, extent, memory);
    require_reach(reach, name, memory == Memory::device ? buffer.device() : buffer.host_pointer(), extent,
                  sizeof(T), bytes_of_each);
    return buffer;
}

}  // namespace detail

// The answer must read all of it.
template <typename T>
SparseBuffer<const T> huge_input(std::string_view name, Extent extent, Memory memory = Memory::device) {
    return detail::huge<const T>(Reach::reads_all, name, extent, memory);
}

// The answer must write every element, or at least this many bytes of each. It may read them too.
template <typename T>
SparseBuffer<T> huge_output(std::string_view name, Extent extent, Memory memory = Memory::device,
                            std::size_t bytes_of_each = sizeof(T)) {
    return detail::huge<T>(Reach::writes_all, name, extent, memory, bytes_of_each);
}

// The answer may use as much of it as it likes. Make T const for an input.
template <typename T>
SparseBuffer<T> huge_buffer(std::string_view name, Extent extent, Memory memory = Memory::device) {
    return detail::huge<T>(std::is_const_v<T> ? Reach::reads_what_it_needs : Reach::any, name, extent,
                           memory);
}

}  // namespace warpbook::harness
