// A result beside what it should be, element by element.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "harness/buffers/element.hpp"
#include "harness/extent.hpp"
#include "harness/tolerance.hpp"
#include "report/record/picture.hpp"

namespace warpbook::harness {

// How the elements fall into right, wrong and unwritten.
struct ElementCounts {
    std::size_t wrong = 0;
    std::size_t unwritten = 0;
    std::vector<std::size_t> first_bad{};  // The first few that are either.
    // The smallest box, from the first element on, that holds all that are not unwritten.
    std::int64_t written_width = 0;
    std::int64_t written_height = 0;
    std::int64_t written_depth = 0;
    report::CellMap map{};
};

struct Comparison {
    using Cell = report::CellMap::Cell;

    std::string name;
    Extent extent;
    Values got;
    Values expected;  // With as many components to an element as `got`.
    const Tolerance& tolerance;

    // Three ways to know that an element was not written. The first is exact; the others only tell among
    // elements that are not right.
    std::vector<bool> unwritten{};
    bool started_as_poison = false;
    const void* started_as = nullptr;

    // Inputs of the same extent, to show beside a wrong value.
    struct Input {
        std::string name;
        Values values;
    };
    std::vector<Input> inputs{};
    bool is_from_halves = false;  // Some input of the answer's is in half precision.

    // Whether got[index] could be other[other_index], within the tolerance.
    bool matches(std::size_t index, const Values& other, std::size_t other_index) const;
    bool matches_all(const Values& other) const;
    bool is_right() const;
    bool is_as_it_started() const;  // Only an in-out buffer can be.

    // For one number, not one element.
    double allowed_error(std::size_t number) const;

    Cell cell(std::size_t index) const;
    // Its map has at most this many cells, and by default fits a terminal.
    ElementCounts counts(Shape map_size = {64, 12}) const;
};

}  // namespace warpbook::harness
