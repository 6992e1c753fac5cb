// column_major scales the rows of a matrix, whatever its shape and its two leading dimensions.
#include "blas.hpp"
#include "exercises.hpp"
#include "reference.hpp"

using namespace blas;

namespace {

int lda_for(Sizes sizes) {
    return sizes.m + sizes.padding(2);
}

int ldb_for(Sizes sizes) {
    return sizes.m + sizes.padding(1);
}

std::string name_of(Sizes sizes) {
    return text("rows = ", sizes.m, ", columns = ", sizes.n, ", lda = ", lda_for(sizes),
                ", ldb = ", ldb_for(sizes));
}

struct Problem {
    Sizes sizes;
    int rows = sizes.m;
    int columns = sizes.n;
    BufferOf<const float> a = whole_input("a", ColumnMajor{rows, columns, lda_for(sizes)});
    BufferOf<const float> factors = input<float>("factors", rows);
    BufferOf<float> b = output<float>("b", ColumnMajor{rows, columns, ldb_for(sizes)});

    void answer() const {
        column_major(a.device(), lda_for(sizes), factors.device(), b.device(), ldb_for(sizes), rows, columns);
    }
    std::vector<float> scaled(const std::vector<float>& matrix) const {
        return reference::scaled_rows(matrix, factors.host(), rows, columns);
    }
    void verify() const {
        if (!sizes.is_square()) return expect_equal(b, scaled(a.host()));
        const std::vector<float> from_transpose = scaled(transposed(a.host(), rows));
        expect_equal(
            b, scaled(a.host()),
            {{"The columns were scaled, not the rows. That is what the row-major index gives, "
              "row * ld + column. In a column-major matrix, it is the column that is multiplied by the "
              "leading dimension. If your index has that right, look at which factor you take.",
              transposed(from_transpose, rows), "wrong-result/wrong-row-length"},
             {"This is the transpose of A, scaled: A is read with a row-major index. In a column-major "
              "matrix, it is the column that is multiplied by the leading dimension.",
              from_transpose, "wrong-result/wrong-row-length"},
             {"This is the transpose of the right result: B is written with a row-major index. In a "
              "column-major matrix, it is the column that is multiplied by the leading dimension.",
              transposed(scaled(a.host()), rows), "wrong-result/wrong-row-length"},
             {"This is A itself: the factors were not used.", a.host()}});
    }
};

}  // namespace

TEST_CASE("scales the rows of matrices of every shape, packed and padded") {
    for (const Sizes sizes : matrix_sizes(name_of)) {
        const Problem problem{sizes};
        problem.answer();
        problem.verify();
    }
}

TEST_CASE("gives a warp neighbouring elements") {
    for (const int rows : each("rows", {128})) {
        const Problem problem{{rows, 96}};
        const auto run = observe([&] { problem.answer(); });
        problem.verify();
        rule::written_by_kernel(run, problem.b, "In this exercise, write the kernel yourself.");
        rule::work_is_shared(run, problem.b);
        rule::coalesced(
            run, 1.75,
            "In a column-major matrix, neighbours in memory are in the same column. So let the row "
            "follow threadIdx.x, and shape the grid to match.");
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const Shape shape : huge_shapes()) {
        const auto a = huge_buffer<float>("a", shape);
        const auto factors = huge_buffer<float>("factors", shape.width);
        const auto b = huge_output<float>("b", shape);
        column_major(a.device(), shape.width, factors.device(), b.device(), shape.width, shape.width,
                     shape.height);
    }
}

TEST_CASE("is timed") {
    for (const Shape shape : timed_shape(2 * sizeof(float), {8192, 6144})) {
        const Problem problem{{shape.height, shape.width}};
        const Benchmark bench({.bytes = 2.0 * sizeof(float) * shape.width * shape.height});
        const auto expected = bench.cpu([&] { return problem.scaled(problem.a.host()); });
        const auto answer = [&] { problem.answer(); };
        bench.kernel(answer, [&] { expect_equal(problem.b, expected); });
        bench.with_transfers(answer);
        bench.device_copy();
    }
}
