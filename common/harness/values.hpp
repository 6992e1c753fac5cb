// Seeded inputs. Every call gives new values, and the same WARPBOOK_SEED gives the same ones again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "harness/buffers/element.hpp"

namespace warpbook::harness {

namespace detail {
void fill_distinct(void* first, std::size_t count, ElementType type);
void fill_random(void* first, std::size_t count, ElementType type, double least, double most);
}  // namespace detail

// Shuffled, never 0 (bytes aside), negative as often as positive where the type allows, and all different as
// far as the type allows, up to 2^24 of them. Reals lie between -100 and 100; integers are within
// 4 * count or 512 of 0, whichever is more.
template <typename T>
std::vector<T> distinct_values(std::int64_t count) {
    static_assert(element_type<T>.number != ElementType::Number::opaque,
                  "only numbers, and structs of one type of number, can be seeded: pass the values instead");
    std::vector<T> values(static_cast<std::size_t>(count));
    detail::fill_distinct(values.data(), values.size(), element_type<T>);
    return values;
}

// Uniform from `least` to `most`, both included.
template <typename T>
std::vector<T> random_values(std::int64_t count, double least, double most) {
    static_assert(element_type<T>.number != ElementType::Number::opaque,
                  "only numbers, and structs of one type of number, can be seeded");
    std::vector<T> values(static_cast<std::size_t>(count));
    detail::fill_random(values.data(), values.size(), element_type<T>, least, most);
    return values;
}

}  // namespace warpbook::harness
