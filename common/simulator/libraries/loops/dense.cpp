#include "simulator/libraries/loops/dense.hpp"

#include <algorithm>

namespace warpbook::simulator::libraries {

Dense transposed(const Dense& matrix) {
    Dense result{matrix.columns, matrix.rows};
    for (std::int64_t j = 0; j < matrix.columns; ++j) {
        for (std::int64_t i = 0; i < matrix.rows; ++i) result(j, i) = matrix(i, j);
    }
    return result;
}

Dense product(const Dense& left, const Dense& right) {
    constexpr std::int64_t panel = 32;  // So many columns of `left` stay in the cache.
    Dense result{left.rows, right.columns};
    for (std::int64_t first = 0; first < left.columns; first += panel) {
        for (std::int64_t column = 0; column < right.columns; ++column) {
            double* const sums = result.values.data() + column * left.rows;
            for (std::int64_t k = first; k < std::min(first + panel, left.columns); ++k) {
                const double factor = right(k, column);
                const double* const terms = left.values.data() + k * left.rows;
                for (std::int64_t row = 0; row < left.rows; ++row) sums[row] += terms[row] * factor;
            }
        }
    }
    return result;
}

void add_scaled(Values& sum, double factor, const Values& values) {
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * values[i];
}

}  // namespace warpbook::simulator::libraries
