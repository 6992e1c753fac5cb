// set_and_get has cuBLAS scale one row of a host matrix, and leaves nothing behind.
#include <cstring>

#include "blas.hpp"
#include "exercises.hpp"
#include "reference.hpp"

using namespace blas;

namespace {

constexpr float factor = 10.0f;

struct Problem {
    int rows;
    int columns;
    int lda;
    int row;
    BufferOf<float> a =
        in_out("a", ColumnMajor{rows, columns, lda}, whole_numbers(rows* columns), {.memory = Memory::host});

    // What a scal of this vector makes of the packed matrix.
    std::vector<float> with_scaled(int first, int length, int step) const {
        std::vector<float> result = a.host();
        for (int i = 0; i < length && first + i * step < rows * columns; ++i) {
            if (first + i * step >= 0) result[first + i * step] *= factor;
        }
        return result;
    }

    // The result if the padded matrix is taken for a packed one on its way to the device.
    std::vector<float> uploaded_as_packed() const {
        std::vector<float> result(a.host().size());
        std::memset(result.data(), warpbook::simulator::unwritten_byte, result.size() * sizeof(float));
        for (int i = 0; i < rows * columns; ++i) {
            if (i % lda < rows) result[i] = a.host()[i % lda + i / lda * rows];
        }
        return reference::with_scaled_row(result, rows, columns, row, factor);
    }

    void check() const {
        const auto run = observe([&] { set_and_get(a.host_pointer(), lda, rows, columns, row, factor); });
        expect_equal(
            a, reference::with_scaled_row(a.host(), rows, columns, row, factor),
            {{"A column was scaled, not a row. In a column-major matrix, a row starts `row` elements in, and "
              "its "
              "elements are a leading dimension apart.",
              with_scaled(row * rows, rows, 1), "wrong-result/wrong-row-length"},
             {"The row starts in the right place, but it was given a step of 1, which goes down the column. "
              "The "
              "next element of a row is a leading dimension further on.",
              with_scaled(row, columns, 1), "wrong-result/wrong-row-length"},
             {"Row 0 was scaled. Pass the address of the first element of the row that you want.",
              with_scaled(0, columns, rows)},
             {"The row below was scaled. Arrays count from 0 in cuBLAS too: only an index that it returns is "
              "one-based.",
              with_scaled(row + 1, columns, rows)},
             {"The row above was scaled. `row` counts from 0 already.", with_scaled(row - 1, columns, rows)},
             {"The whole matrix was scaled, not one row.", with_scaled(0, rows * columns, 1)},
             {"The step was lda, which belongs to the host's matrix. The copy on the device has a leading "
              "dimension of its own.",
              with_scaled(row, columns, lda), "wrong-result/wrong-row-length"},
             {"The length was `rows`, but a row has one element for each column.",
              with_scaled(row, rows, rows)},
             {"The step was `columns`. In a column-major matrix, the next element of a row is a whole column "
              "further on: a leading dimension.",
              with_scaled(row, columns, columns), "wrong-result/wrong-row-length"},
             {"The padding has got into the matrix: it went to the device as if its columns were `rows` "
              "apart. On the "
              "host they are lda apart.",
              uploaded_as_packed()}});
        rule::computed_by(run, "cuBLAS", "Let cublasSscal scale the row.");
    }
};

int lda_for(Sizes sizes) {
    return sizes.m + sizes.padding(2);
}

}  // namespace

TEST_CASE("scales a row of matrices of every shape, packed and padded") {
    const auto name_of = [](Sizes sizes) {
        return text("rows = ", sizes.m, ", columns = ", sizes.n, ", lda = ", lda_for(sizes),
                    ", row = ", sizes.m / 2);
    };
    for (const Sizes sizes : matrix_sizes(name_of))
        Problem{sizes.m, sizes.n, lda_for(sizes), sizes.m / 2}.check();
}

TEST_CASE("scales the first row and the last") {
    for (const int row : each("rows = 5, columns = 4, lda = 8, row", {0, 4})) Problem{5, 4, 8, row}.check();
}
