// How far a result may lie from a double-precision reference, worked out from the arithmetic behind it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "harness/buffers/element.hpp"

namespace warpbook::harness {

// The default allows nothing: the result must be the reference, rounded to the result's type.
struct Tolerance {
    std::int64_t steps = 0;
    std::vector<double> magnitudes{};  // None, one for all numbers, or one each.
    double absolute = 0;

    // The error allowed in number `index` of a result whose type has this machine epsilon.
    double allowed(std::size_t index, double expected, double epsilon) const;
};

// A result that took `steps` rounded operations, in any order. Each may be off by one unit in the last place
// of `magnitude`; over many steps the errors mostly cancel, so the bound grows as 2 * sqrt(steps).
// The magnitude is the size of the largest intermediate value: for a sum, the sum of the terms' absolute
// values. Leave it out only if nothing can cancel, as in a product.
Tolerance roundings(std::int64_t steps, double magnitude = 0);
Tolerance roundings(std::int64_t steps, std::vector<double> magnitude_of_each);

// A fixed distance, such as one grey level.
Tolerance within(double distance);

// Two ways to a magnitude.
double sum_of_magnitudes(Values values);
double largest_magnitude(Values values);

}  // namespace warpbook::harness
