#include <numeric>
#include <random>

#include "support/on_device.hpp"

using namespace sparse;

namespace {

// Every third entry becomes two terms, and some become three.
Matrix in_parts(const Matrix& matrix) {
    Matrix parts{matrix.height, matrix.width};
    for (int row = 0; row < matrix.height; ++row) {
        for (int k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) {
            const int more = k % 3 != 0 ? 0 : k % 4 == 3 ? 2 : 1;
            parts.add(matrix.columns[k], matrix.values[k] - more);
            for (int part = 0; part < more; ++part) parts.add(matrix.columns[k], 1.0f);
        }
        parts.end_row();
    }
    return parts;
}

std::vector<int> shuffled_order(int count) {
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, std::minstd_rand(random_values<int>(1, 1, 1 << 30).front()));
    return order;
}

template <typename Number>
std::vector<Number> picked(const std::vector<Number>& numbers, const std::vector<int>& order, int plus) {
    std::vector<Number> result(order.size());
    std::ranges::transform(order, result.begin(), [&](int k) { return numbers[k] + plus; });
    return result;
}

struct Conversion {
    void run() const {
        coo_to_csr(
            {matrix.height, matrix.width, parts.nnz(), rows.device(), columns.device(), values.device()},
            csr.device(), scratch.device());
    }

    const Matrix& matrix;
    int spare_room = 0;
    Matrix parts = in_parts(matrix);
    std::vector<int> order = shuffled_order(parts.nnz());
    BufferOf<const int> rows = input("triplets.rows", picked(reference::rows_of_entries(parts), order, 1));
    BufferOf<const int> columns = input("triplets.columns", picked(parts.columns, order, 1));
    BufferOf<const float> values = input("triplets.values", picked(parts.values, order, 0));
    CsrOutput csr{"csr", matrix.height, matrix.nnz() + spare_room};
    BufferOf<int> scratch = workspace<int>("workspace", coo_to_csr_workspace(matrix.height, parts.nnz()));
};

}  // namespace

TEST_CASE("converts shuffled, one-based triplets with duplicates") {
    // Spare room at first lets a wrong count be explained, where it would only be out of bounds.
    int spare_room = 32;
    // An answer may take time that grows as the square of a row's length.
    for (const Matrix& matrix : awkward_matrices({.long_row = is_slow_run() ? 70 : 400})) {
        const Conversion conversion{matrix, std::exchange(spare_room, 0)};
        conversion.run();
        expect_csr(conversion.csr, {matrix, &conversion.parts});
    }
}

TEST_CASE("shares the work among threads") {
    if (!is_counted_run()) return;
    for (const Shape shape : each_shape({{500, 1000}})) {
        const Matrix matrix = random_matrix(shape.height, shape.width, 8, 14);
        const Conversion conversion{matrix};
        const auto run = observe([&] { conversion.run(); });
        expect_csr(conversion.csr, {matrix, &conversion.parts});
        done_by_hand(run, conversion.csr.values);
        rule::work_is_shared(
            run, conversion.rows, 2,
            "Group the triplets by row first, so that no thread has to look through them all.");
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    // Every triplet names the same element, the one whose row and column are four bytes of 1.
    constexpr int side = 0x01010101;
    for (const int count : huge_lengths({.most = 1 << 25})) {
        const auto places = huge_input<int>("triplets.rows", count);
        const auto values = huge_buffer<const float>("triplets.values", count);
        const auto offsets = huge_buffer<int>("csr.offsets", side + 1);
        const CsrOutput entries("csr", 0, 1);
        const auto scratch = huge_buffer<int>("workspace", coo_to_csr_workspace(side, count));
        cudaMemset(const_cast<int*>(places.device()), 1, count * sizeof(int));
        coo_to_csr({side, side, count, places.device(), places.device(), values.device()},
                   {offsets.device(), entries.columns.device(), entries.values.device()}, scratch.device());
    }
}

TEST_CASE("is timed") {
    for (const int height : timed_length(400, 1 << 20, 1 << 14)) {
        const Matrix matrix = random_matrix(height, height, 2, 14);
        const Conversion conversion{matrix};
        const Benchmark bench({.bytes = 12.0 * conversion.parts.nnz() + 8.0 * matrix.nnz() + 4.0 * height});
        const Matrix expected = bench.cpu([&] {
            return reference::coo_to_csr(height, height, conversion.rows.host(), conversion.columns.host(),
                                         conversion.values.host());
        });
        const auto answer = [&] { conversion.run(); };
        bench.kernel(answer, [&] { expect_csr(conversion.csr, {expected}); });
        bench.with_transfers(answer);
        bench.device_copy();
    }
}
