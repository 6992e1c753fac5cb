#include "support/handle.hpp"
#include "support/on_device.hpp"

using namespace sparse;

namespace {

Cases<Matrix> matrices() {
    return awkward_matrices({.long_row = 1025, .without_entries = false});
}

std::vector<float> with_blocks_transposed(const std::vector<float>& dense, int width, int side) {
    std::vector<float> result(dense.size());
    for (int i = 0; i < std::ssize(dense); ++i) {
        const int swap = i % width % side - i / width % side;
        result[i] = dense[i + swap * width - swap];
    }
    return result;
}

std::vector<float> with_blocks_crowded(const Matrix& bsr, int side) {
    std::vector<float> result(bsr.height * side * bsr.width * side);
    for (int i = 0; i < std::ssize(bsr.values); ++i) {
        const int k = i / (side * side);
        const int row = row_of(bsr, k) * side + i / side % side;
        result[row * bsr.width * side + bsr.columns[k] + i % side] = bsr.values[i];
    }
    return result;
}

std::vector<float> column_major(const std::vector<float>& dense, Shape shape) {
    std::vector<float> result(dense.size());
    for (int i = 0; i < std::ssize(dense); ++i)
        result[i % shape.width * shape.height + i / shape.width] = dense[i];
    return result;
}

void bsr_round_trip(const Matrix& matrix, int side) {
    const Handle handle;
    const Matrix expected = reference::csr_to_bsr(matrix, side);
    const CsrInput a("csr", matrix);
    const auto offsets = output<int>("a.offsets", expected.height + 1);
    const auto columns = output<int>("a.columns", expected.nnz());
    const auto values = output<float>("a.values", std::ssize(expected.values));
    const int blocks = compress_blocks(handle.get(), a.device(), side,
                                       {offsets.device(), columns.device(), values.device()});
    expect_equal("the number of blocks", blocks, expected.nnz());
    expect_offsets(offsets, {expected});
    expect_equal(columns, expected.columns);
    expect_equal(values, expected.values);

    const auto dense = output<float>("dense", Shape{matrix.width, matrix.height});
    const Bsr bsr{matrix.height,    matrix.width,     side,           blocks,
                  offsets.device(), columns.device(), values.device()};
    const auto run = observe([&] { expand_bsr(bsr, dense.device()); });
    const std::vector<float> elements = reference::csr_to_dense(matrix);
    expect_equal(dense, elements,
                 {{"expand_bsr left every element 0.", std::vector<float>(elements.size())},
                  {"Each block is in its place, but transposed. A block's values go row by row.",
                   with_blocks_transposed(elements, matrix.width, side)},
                  {"The blocks are too far to the left. a.columns counts blocks, so block k starts in column "
                   "a.columns[k] * a.side.",
                   with_blocks_crowded(expected, side)}});
    if (run.optimised && run.optimised->launches.empty()) rule::written_by_kernel(run, dense);
}

}  // namespace

TEST_CASE("goes from CSR to COO and back") {
    for (const Matrix& matrix : matrices()) {
        const Case named("from CSR to COO and back");
        const Handle handle;
        const auto there = input("offsets, as given", matrix.offsets);
        const auto rows = output<int>("rows", matrix.nnz());
        expand_offsets(handle.get(), there.device(), matrix.height, matrix.nnz(), rows.device());
        expect_equal(rows, reference::rows_of_entries(matrix));

        const auto back = output<int>("offsets", matrix.height + 1);
        const auto run = observe(
            [&] { compress_rows(handle.get(), rows.device(), matrix.height, matrix.nnz(), back.device()); });
        expect_offsets(back, {matrix});
        rule::calls(run, "cusparseXcoo2csr");
    }
}

TEST_CASE("goes from dense to CSR and back") {
    for (const Matrix& matrix : matrices()) {
        const Case named("from dense to CSR and back");
        const Handle handle;
        const Shape shape{matrix.width, matrix.height};
        const auto there = input("dense, as given", shape, reference::csr_to_dense(matrix));
        const CsrOutput csr("a", matrix.height, matrix.nnz());
        const CsrArrays arrays = csr.device();
        compress_dense(handle.get(), there.device(), shape.width, shape.height, arrays);
        expect_csr(csr, {.matrix = matrix, .in_any_order = true});  // cuSPARSE does not sort a long row.

        const auto back = output<float>("dense", shape);
        const Csr a{matrix.height, matrix.width, matrix.nnz(), arrays.offsets, arrays.columns, arrays.values};
        const auto run = observe([&] { expand_csr(handle.get(), a, back.device()); });
        expect_equal(back, there.host(),
                     {{"This is the matrix in column-major order, and dense is row-major.",
                       column_major(there.host(), shape)}});
        rule::computed_by(run, "SparseToDense");
    }
}

TEST_CASE("goes from CSR to BSR and on to dense") {
    {
        const Case named("the lesson's matrix, through BSR");
        bsr_round_trip(lessons_matrix(), 2);
    }
    for (const int side : each("side", {2, 3, 4})) {
        for (const Shape shape : each_shape({{side, side}, {7 * side, 3 * side}, {5 * side, 131 * side}})) {
            std::vector<int> lengths = random_values<int>(shape.height, 1, 2);
            if (shape.height > side) std::fill_n(lengths.begin() + side, side, 0);
            bsr_round_trip(with_row_lengths(shape.width, lengths), side);
        }
    }
}

TEST_CASE("copes with the largest sizes") {
    const Case empty("no stored blocks");
    for (const int height : huge_lengths()) {
        const EmptyRows a("a", height);
        const auto dense = huge_output<float>("dense", height);
        expand_bsr({height, 1, 1, 0, a.offsets.device(), a.columns.device(), a.values.device()},
                   dense.device());
    }
}
