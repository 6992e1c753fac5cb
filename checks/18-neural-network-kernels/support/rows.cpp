#include "rows.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace rows {
namespace {

std::string name_of(RowMajor size) {
    return text("rows = ", size.rows, ", columns = ", size.columns);
}

}  // namespace

Cases<RowMajor> each_size(std::initializer_list<RowMajor> sizes) {
    Cases<RowMajor> cases;
    for (const RowMajor size : sizes) cases.add(size, name_of(size));
    return cases;
}

Cases<RowMajor> awkward_sizes() {
    return each_size({{1, 3},
                      {1, 1},
                      {0, 4},
                      {3, 5},
                      {35, 8},
                      {2, 33},
                      {3, 257},
                      {5, 768},
                      {2, 1032},
                      {2, 4099},
                      {1, most_columns}});
}

Cases<RowMajor> huge_sizes(int longest_row, int shortest_row) {
    Cases<RowMajor> cases;
    const int rows_for_over_4_billion = static_cast<int>((std::int64_t{1} << 32) / longest_row) + 99;
    for (const RowMajor size : {RowMajor{longest_side, shortest_row},
                                {std::min(rows_for_over_4_billion, longest_side), longest_row}})
        cases.add(size, name_of(size), Trial::sampled);
    return cases;
}

Tolerance tolerance_of_probabilities(const Doubles& probabilities, int columns) {
    Doubles magnitudes = probabilities;
    for (double& p : magnitudes) p = p > 0 ? p * (1 - std::log(p) / 4) : 0;
    Tolerance tolerance = roundings(columns + 16, std::move(magnitudes));
    tolerance.absolute = std::numeric_limits<float>::min();  // __expf gives 0 below this.
    return tolerance;
}

}  // namespace rows
