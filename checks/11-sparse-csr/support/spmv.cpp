#include "spmv.hpp"

#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <stdexcept>

#include "../yardsticks.hpp"
#include "formats/matrix_market/matrix_market.hpp"
#include "harness/session/device.hpp"
#include "harness/session/session.hpp"

namespace sparse {
namespace {

namespace matrix_market = warpbook::matrix_market;

// For a tiny matrix 1, 2, 3 and so on, as in the lesson, so that a verdict can be followed by hand.
std::vector<float> vector_for(const Matrix& matrix) {
    std::vector<float> x = exact_values(matrix.width);
    if (matrix.width <= 6) std::iota(x.begin(), x.end(), 1.0f);
    return x;
}

// The product that comes of taking term(row, k) for entry k.
template <typename Term>
std::vector<double> row_sums(const Matrix& matrix, Term term) {
    std::vector<double> sums(matrix.height);
    for (int row = 0; row < matrix.height; ++row) {
        for (int k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) sums[row] += term(row, k);
    }
    return sums;
}

// What can be said of the first wrong element of y, if nothing else explains it. Empty if the harness knows
// better.
std::string first_wrong_row(const Spmv& product, const std::vector<float>& got,
                            const std::vector<double>& expected) {
    const Matrix& matrix = product.matrix;
    const int row = static_cast<int>(std::ranges::mismatch(got, expected).in1 - got.begin());
    if (row == matrix.height || std::ranges::any_of(got, is_unwritten<float>)) return {};
    const int begin = matrix.offsets[row];
    const int end = matrix.offsets[row + 1];
    if (begin == end) {
        return text("Row ", row,
                    " is empty, so it was given something that is not its own. Where one row ends, ",
                    "the next entry can be several rows further on.");
    }
    const bool rest_is_zero =
        std::all_of(got.begin() + row + 1, got.end(), [](float sum) { return sum == 0; });
    float sum = 0;
    for (int k = begin; k < end && rest_is_zero; ++k) {
        if (k > 0 && k % 256 == 0 && sum == got[row]) {
            return text("Only the first ", k, " of the ", matrix.nnz(),
                        " entries were multiplied. Does the launch ", "have threads for them all?");
        }
        sum += matrix.values[k] * product.x.host()[matrix.columns[k]];
    }
    if (end - begin == 1)
        return text("Row ", row, " has one entry, ", matrix.values[begin], ", and x[", matrix.columns[begin],
                    "] is ", product.x.host()[matrix.columns[begin]], ".");
    return text("Row ", row, " has the entries ", begin, " to ", end - 1,
                ". Each is to be multiplied exactly once, and added to that row alone.");
}

// Names the mistake where the only wrong elements are those of empty rows, and were never written.
void expect_empty_rows_written(const Matrix& matrix, const std::vector<float>& got,
                               const std::vector<double>& expected) {
    std::optional<int> first;
    for (int row = 0; row < matrix.height; ++row) {
        if (got[row] == expected[row]) continue;
        if (!is_unwritten(got[row]) || matrix.offsets[row] != matrix.offsets[row + 1]) return;
        if (!first) first = row;
    }
    if (!first) return;
    expect(false, text("y[", *first, "] was never written. Row ", *first,
                       " of the matrix is empty, and an empty row gives 0, which has to be stored like any "
                       "other result."));
}

// The worst case for each row, in any order of adding. A user's matrix need not have errors that cancel.
Tolerance rounding_of(const Matrix& matrix, const std::vector<float>& x) {
    std::vector<double> bounds = row_sums(matrix, [&](int, int k) {
        return std::abs(static_cast<double>(matrix.values[k]) * x[matrix.columns[k]]);
    });
    for (int row = 0; row < matrix.height; ++row) {
        if (bounds[row] > FLT_MAX / 2) {
            Session::current().give_up(text("This matrix cannot be timed: the sum of its row ", row + 1,
                                            " could overflow single precision. Scale its values down."));
        }
        // An atomic addition rounds what is less than FLT_MIN to 0.
        bounds[row] =
            (bounds[row] + FLT_MIN / FLT_EPSILON) * (matrix.offsets[row + 1] - matrix.offsets[row] + 1);
    }
    return roundings(1, std::move(bounds));
}

void require_room_on_gpu(const std::string& path, const matrix_market::Header& header) {
    if (Session::current().settings.run != Run::measure) return;
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    require(cudaMemGetInfo(&free_bytes, &total_bytes));
    // The matrix, the vectors and a workspace; and a margin for cuSPARSE and for the flushing of the cache.
    constexpr std::int64_t margin = std::int64_t{512} << 20;
    const std::int64_t needed =
        12 * (header.entries_at_most() + header.height) + 4 * std::int64_t{header.width} + margin;
    if (needed <= static_cast<std::int64_t>(free_bytes)) return;
    throw std::runtime_error(text(path, ": timing this matrix takes up to ", (needed >> 20) + 1,
                                  " MiB of the GPU's memory, and ", free_bytes >> 20, " MiB are free."));
}

Matrix users_matrix(const std::string& path) {
    try {
        require_room_on_gpu(path, matrix_market::read_header(path));
        matrix_market::Matrix read = matrix_market::read_matrix_market(path);
        if (read.values.empty()) throw std::runtime_error(path + ": the matrix has no entries to time.");
        return {read.height, read.width, std::move(read.offsets), std::move(read.columns),
                std::move(read.values)};
    } catch (const std::runtime_error& error) {
        Session::current().give_up(error.what());
    }
}

}  // namespace

Spmv::Spmv(Matrix given, int base)
    : matrix(std::move(given)),
      index_base(base),
      a("a", matrix, base),
      x(input("x", vector_for(matrix))),
      y(output<float>("y", matrix.height)) {}

void Spmv::expect_product() const {
    const std::vector<double> expected = reference::spmv(matrix, x.host());
    const Session::Pause pause;
    settle();
    const std::vector<float> got = y.result();
    expect_empty_rows_written(matrix, got, expected);
    const std::string about_a_row = first_wrong_row(*this, got, expected);

    const auto times_x = [&](int k, int index) {
        return index < matrix.width ? matrix.values[k] * x.host()[index] : 0.0f;
    };
    const auto only = [&](auto is_taken) {
        return row_sums(matrix, [&](int row, int k) {
            return is_taken(k == matrix.offsets[row + 1] - 1) ? times_x(k, matrix.columns[k]) : 0.0f;
        });
    };
    std::vector<double> unsplit(matrix.height);
    for (int k = 0; k < matrix.nnz(); ++k)
        unsplit[row_of(matrix, k / 8 * 8)] += times_x(k, matrix.columns[k]);
    expect_equal(
        y, expected,
        {{index_base == 0
              ? "Every element is 0: no product was added to any."
              : "Every element is 0: no product was added to any. With cuSPARSE, is alpha a float? It takes "
                "any pointer, and with CUDA_R_32F reads the int or double 1 as 0, or nearly.",
          std::vector<double>(matrix.height)},
         {"This is what you get from x[row]. An entry multiplies the element of x that its column names.",
          row_sums(matrix, [&](int row, int k) { return times_x(k, row); })},
         {"This is what you get if a row's first entry multiplies x[0], its second x[1], and so on. An entry "
          "multiplies the element of x that its column names.",
          row_sums(matrix, [&](int row, int k) { return times_x(k, k - matrix.offsets[row]); })},
         {"Each share of 8 entries went whole to the row of its first entry. Where a row ends, add what you "
          "have to "
          "y, and go on with the next row.",
          unsplit},
         {"Each row's last entry is left out. It is the one just before offsets[row + 1].",
          only([](bool is_last) { return !is_last; })},
         {"Only each row's last product is there. They are all to be added up.",
          only([](bool is_last) { return is_last; })},
         {about_a_row, about_a_row.empty() ? Values(expected) : Values(got)}});
}

void Spmv::time(Work answer, bool beside_thread_per_row) const {
    const Tolerance tolerance = rounding_of(matrix, x.host());
    const double nnz = matrix.nnz();
    const Benchmark bench({.bytes = 8 * nnz + 8.0 * matrix.height + 4.0 * matrix.width, .flops = 2 * nnz});
    const auto expected = bench.cpu([&] { return reference::spmv(matrix, x.host()); });
    const auto verify = [&] { expect_close(y, expected, tolerance); };
    bench.kernel(answer, verify);
    bench.with_transfers(answer);
    const auto library = [&] {
        const auto multiply = YARDSTICK(yardstick_spmv);
        multiply(a.device(), index_base, x.device(), y.device());
    };
    bench.yardstick("cusparseSpMV", library, verify);
    if (!beside_thread_per_row) return;
    const auto by_rows = [&] { YARDSTICK(thread_per_row)(a.device(), x.device(), y.device()); };
    bench.yardstick("a thread for each row", by_rows, verify);
}

Matrix matrix_to_time(Matrix (*own)(int), int height, const char* description) {
    const char* variable = std::getenv("WARPBOOK_MATRIX");
    const std::string path = variable ? variable : "";
    Session& session = Session::current();
    session.case_names.back() =
        path.empty() ? text(height, " rows, ", description) : path.substr(path.rfind('/') + 1);
    session.announce_case();
    return path.empty() ? own(height) : users_matrix(path);
}

}  // namespace sparse
