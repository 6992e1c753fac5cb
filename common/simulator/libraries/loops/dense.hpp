// Dense arithmetic on the host. Every precision is worked out in double and rounded when it is stored.
#pragma once

#include <cstdint>
#include <vector>

namespace warpbook::simulator::libraries {

using Values = std::vector<double>;

// Column-major, without padding.
struct Dense {
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    Values values = Values(rows * columns);

    double& operator()(std::int64_t row, std::int64_t column) { return values[row + column * rows]; }
    double operator()(std::int64_t row, std::int64_t column) const { return values[row + column * rows]; }
};

Dense transposed(const Dense& matrix);
Dense product(const Dense& left, const Dense& right);

// sum += factor * values
void add_scaled(Values& sum, double factor, const Values& values);

}  // namespace warpbook::simulator::libraries
