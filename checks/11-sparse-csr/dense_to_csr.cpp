#include "support/on_device.hpp"

using namespace sparse;

namespace {

std::vector<int> offsets_counting(const std::vector<float>& dense, Shape shape, bool (*counts)(float)) {
    std::vector<float> marks(dense.size());
    std::ranges::transform(dense, marks.begin(), counts);
    return reference::dense_to_csr(marks, shape.width, shape.height).offsets;
}

Observation check(const Matrix& matrix, const BufferOf<const float>& dense, const CsrOutput& csr) {
    const Shape shape{matrix.width, matrix.height};
    Observation run = observe([&] { dense_to_csr(dense.device(), shape.width, shape.height, csr.device()); });
    expect_csr(csr,
               {.matrix = matrix,
                .mistakes = {{"Only the positive elements were counted. A negative one is an entry too.",
                              offsets_counting(dense.host(), shape, [](float value) { return value > 0; })},
                             {"Every element was counted. Those that are 0 get no entry.",
                              offsets_counting(dense.host(), shape, [](float) { return true; })}}});
    return run;
}

auto dense_of(const Matrix& matrix) {
    return input("dense", Shape{matrix.width, matrix.height}, reference::csr_to_dense(matrix));
}

}  // namespace

TEST_CASE("compresses matrices of every shape") {
    // Spare room at first lets a wrong count be explained, where it would only be out of bounds.
    int spare_room = 32;
    for (const Matrix& matrix : awkward_matrices({.long_row = 2050})) {
        check(matrix, dense_of(matrix), CsrOutput("csr", matrix.height, matrix.nnz() + spare_room));
        spare_room = 0;
    }
    if (!is_slow_run()) {
        const Case named("66,001 rows of 3 columns, and values that are very small");
        Matrix matrix = random_matrix(66'001, 3, 0, 3);
        for (float& value : matrix.values) value *= 1e-30f;
        check(matrix, dense_of(matrix), CsrOutput("csr", matrix.height, matrix.nnz()));
    }
}

TEST_CASE("shares the work among threads") {
    if (!is_counted_run()) return;
    for (const Shape shape : each_shape({{100, 600}})) {
        const Matrix matrix = random_matrix(shape.height, shape.width, 0, 20);
        const auto dense = dense_of(matrix);
        const CsrOutput csr("csr", matrix.height, matrix.nnz());
        const Observation run = check(matrix, dense, csr);
        done_by_hand(run, csr.values);
        rule::work_is_shared(run, dense, 8, "Give each row a thread, or several.");
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int height : huge_lengths()) {
        const auto dense = huge_input<float>("dense", height);
        const auto offsets = huge_buffer<int>("csr.offsets", std::int64_t{height} + 1);
        const CsrOutput entries("csr", 0, 0);
        dense_to_csr(dense.device(), 1, height,
                     {offsets.device(), entries.columns.device(), entries.values.device()});
    }
}

TEST_CASE("is timed") {
    for (const Shape shape : timed_shape(2 * sizeof(float), {256, 1 << 18})) {
        const Matrix matrix = random_matrix(shape.height, shape.width, 0, 24);
        const auto dense = dense_of(matrix);
        const CsrOutput csr("csr", matrix.height, matrix.nnz());
        const Benchmark bench({.bytes = 4.0 * dense.size() + 8.0 * matrix.nnz() + 4.0 * matrix.height});
        const Matrix expected =
            bench.cpu([&] { return reference::dense_to_csr(dense.host(), shape.width, shape.height); });
        const auto answer = [&] { dense_to_csr(dense.device(), shape.width, shape.height, csr.device()); };
        bench.kernel(answer, [&] { expect_csr(csr, {expected}); });
        bench.with_transfers(answer);
        bench.device_copy();
    }
}
