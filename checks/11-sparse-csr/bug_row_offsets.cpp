#include "support/on_device.hpp"

using namespace sparse;

namespace {

struct Compression {
    void run() const { bug_row_offsets(rows.device(), matrix.height, matrix.nnz(), offsets.device()); }

    const Matrix& matrix;
    BufferOf<const int> rows = input("rows", reference::rows_of_entries(matrix));
    BufferOf<int> offsets = output<int>("offsets", matrix.height + 1);
};

}  // namespace

TEST_CASE("makes the offsets of matrices of every shape") {
    for (const Matrix& matrix : awkward_matrices()) {
        const Compression compression{matrix};
        compression.run();
        expect_offsets(compression.offsets, {matrix});
    }
}

TEST_CASE("shares the work among a kernel's threads") {
    for (const int height : each("height", {2000})) {
        const Matrix matrix = random_matrix(height, 50, 0, 20);
        const Compression compression{matrix};
        const auto run = observe([&] { compression.run(); });
        expect_offsets(compression.offsets, {matrix});
        done_by_hand(run, compression.offsets);
        rule::work_is_shared(run, compression.rows, 4);
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int height : huge_lengths()) {
        const auto rows = huge_buffer<int>("rows", 1);
        const auto offsets = huge_output<int>("offsets", height + 1);
        bug_row_offsets(rows.device(), height, 1, offsets.device());
    }
    for (const int nnz : huge_lengths()) {
        const auto rows = huge_buffer<int>("rows", nnz);
        const auto offsets = output<int>("offsets", 2);
        bug_row_offsets(rows.device(), 1, nnz, offsets.device());
    }
}
