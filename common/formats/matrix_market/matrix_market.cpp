#include "formats/matrix_market/matrix_market.hpp"

#include <algorithm>
#include <cmath>
#include <new>
#include <numeric>
#include <utility>

#include "formats/matrix_market/entries.hpp"
#include "formats/matrix_market/header.hpp"

namespace warpbook::matrix_market {
namespace {

// A counting sort. Each row keeps the file's order.
Matrix grouped_by_row(const Header& header, const std::deque<MatrixEntry>& entries) {
    const auto for_each_entry = [&](const auto& visit) {
        const float sign = header.symmetry == Header::Symmetry::skew ? -1.0f : 1.0f;
        for (const MatrixEntry& entry : entries) {
            visit(entry);
            if (header.symmetry != Header::Symmetry::general && entry.row != entry.column) {
                visit(MatrixEntry{entry.column, entry.row, sign * entry.value});
            }
        }
    };
    Matrix matrix{
        .height = header.height, .width = header.width, .offsets = std::vector<int>(header.height + 1)};
    for_each_entry([&](const MatrixEntry& entry) { ++matrix.offsets[entry.row]; });
    std::exclusive_scan(matrix.offsets.begin(), matrix.offsets.end(), matrix.offsets.begin(), 0);
    matrix.columns.resize(matrix.offsets.back());
    matrix.values.resize(matrix.offsets.back());
    std::vector<int> next = matrix.offsets;
    for_each_entry([&](const MatrixEntry& entry) {
        const int slot = next[entry.row]++;
        matrix.columns[slot] = entry.column;
        matrix.values[slot] = entry.value;
    });
    return matrix;
}

void sort_and_sum_rows(Matrix& matrix, const Lines& lines) {
    std::vector<std::pair<int, float>> cells;
    int kept = 0;
    for (int row = 0; row < matrix.height; ++row) {
        cells.clear();
        for (int k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) {
            cells.emplace_back(matrix.columns[k], matrix.values[k]);
        }
        if (!std::ranges::is_sorted(cells)) std::ranges::sort(cells);
        matrix.offsets[row] = kept;
        for (auto cell = cells.begin(); cell != cells.end(); ++kept) {
            const int column = cell->first;
            double sum = 0;
            for (; cell != cells.end() && cell->first == column; ++cell) sum += cell->second;
            matrix.columns[kept] = column;
            matrix.values[kept] = static_cast<float>(sum);
            if (std::isinf(matrix.values[kept])) {
                lines.fail_file("the entries for row " + grouped(row + 1) + ", column " +
                                grouped(column + 1) +
                                " add up to a value that is too large for single precision.");
            }
        }
    }
    matrix.offsets.back() = kept;
    matrix.columns.resize(kept);
    matrix.values.resize(kept);
}

}  // namespace

Header read_header(const std::string& path) {
    Lines lines(path);
    return take_header(lines);
}

Matrix read_matrix_market(const std::string& path) {
    Lines lines(path);
    const Header header = take_header(lines);
    try {
        Matrix matrix = grouped_by_row(header, take_entries(lines, header));
        sort_and_sum_rows(matrix, lines);
        return matrix;
    } catch (const std::bad_alloc&) {
        lines.fail_file("this machine has too little memory for a matrix of " + grouped(header.height) +
                        " rows and " + grouped(header.listed) + " entries.");
    }
}

}  // namespace warpbook::matrix_market
