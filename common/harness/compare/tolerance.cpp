#include "harness/tolerance.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "harness/buffers/numbers.hpp"

namespace warpbook::harness {

double Tolerance::allowed(std::size_t index, double expected, double epsilon) const {
    const auto count = static_cast<double>(steps);
    const double growth = steps <= 4 ? count : 2 * std::sqrt(count);
    const double given = magnitudes.empty() ? 0 : magnitudes[magnitudes.size() == 1 ? 0 : index];
    return absolute + growth * epsilon * std::max(std::abs(given), std::abs(expected));
}

Tolerance roundings(std::int64_t steps, double magnitude) {
    return {.steps = steps, .magnitudes = {magnitude}};
}

Tolerance roundings(std::int64_t steps, std::vector<double> magnitude_of_each) {
    return {.steps = steps, .magnitudes = std::move(magnitude_of_each)};
}

Tolerance within(double distance) {
    return {.absolute = distance};
}

double sum_of_magnitudes(Values values) {
    double sum = 0;
    for (std::size_t index = 0; index < values.numbers(); ++index) sum += std::abs(number_at(values, index));
    return sum;
}

double largest_magnitude(Values values) {
    double largest = 0;
    for (std::size_t index = 0; index < values.numbers(); ++index) {
        largest = std::max(largest, std::abs(number_at(values, index)));
    }
    return largest;
}

}  // namespace warpbook::harness
