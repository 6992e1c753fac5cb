#include <cmath>

#include "support/on_device.hpp"
#include "yardsticks.hpp"

using namespace sparse;

namespace {

Matrix signed_by(Matrix matrix, const std::vector<int>& indices) {
    for (int k = 0; k < matrix.nnz(); ++k) {
        matrix.values[k] = std::copysign(matrix.values[k], indices[k] % 3 == 1 ? -1.0f : 1.0f);
    }
    return matrix;
}

struct Product {
    Matrix left;
    Matrix right;
    Matrix expected = reference::spgemm(left, right);
    CsrInput a{"a", left};
    CsrInput b{"b", right};
    CsrOutput c{"c", expected.height, expected.nnz()};
};

// A's signs go by row and B's by column, so that no sum is 0, and nobody need wonder whether to store one.
Product without_cancelling(const Matrix& a, const Matrix& b) {
    return {signed_by(a, reference::rows_of_entries(a)), signed_by(b, b.columns)};
}

Matrix every_product(const Matrix& a, const Matrix& b) {
    Matrix parts{a.height, b.width};
    reference::Terms terms;
    for (int row = 0; row < a.height; ++row) {
        reference::collect_products(a, b, row, terms);
        for (const auto& [column, value] : terms) parts.add(column, value);
        parts.end_row();
    }
    return parts;
}

void check(const Product& product) {
    const Matrix parts = every_product(product.left, product.right);
    const Wanted wanted{product.expected, &parts};
    const int nnz = spgemm_count(product.a.device(), product.b.device(), product.c.offsets.device());
    expect_offsets(product.c.offsets, wanted);
    expect(nnz == product.expected.nnz(),
           text("The offsets are right, but spgemm_count returned ", nnz, " and should return ",
                product.expected.nnz(), ". The number of entries is the last offset, offsets[",
                product.left.height, "]."));
    spgemm_fill(product.a.device(), product.b.device(), product.c.device());
    expect_csr(product.c, wanted);
}

void stays_sparse(const Observation& run, const Matrix& c) {
    if (!run.optimised) return;
    for (const auto& call : run.optimised->calls) {
        if (!call.function.starts_with("cudaMalloc") || call.bytes < std::uint64_t{1} * c.height * c.width)
            continue;
        rule::broken(
            {"rule/scratch-memory-dense", "The scratch memory is dense"},
            text("The result is right, but this allocates ", call.bytes, " bytes for a product with ",
                 c.nnz(), " entries. With a million rows and columns, no GPU has room for every element."),
            call.where);
    }
}

}  // namespace

TEST_CASE("multiplies matrices of every shape") {
    {
        const Case named("the lesson's two matrices");
        const Matrix b{6, 3, {0, 1, 3, 3, 4, 6, 7}, {2, 0, 2, 1, 0, 1, 0}, {1, 2, 3, 1, 4, 2, 5}};
        check(Product{lessons_matrix(), b});
    }
    // An answer may take time that grows as the square of a row's length.
    for (const Matrix& a : awkward_matrices({.long_row = is_slow_run() ? 70 : 400})) {
        const int width = a.width > 70 ? a.width + 4 : 9;
        const Case named(text("and B has ", width, " columns"));
        check(without_cancelling(a, random_matrix(a.width, width, 0, 3)));
    }
    const Case named("a B that has no entries");
    check(without_cancelling(random_matrix(3, 5, 1, 4), random_matrix(5, 2, 0, 0)));
}

TEST_CASE("shares the work among threads, and stays sparse") {
    if (!is_counted_run()) return;
    const Case named("a C of 4,000 by 5,000");
    const Product product =
        without_cancelling(random_matrix(4000, 3000, 3, 5), random_matrix(3000, 5000, 1, 3));
    const auto run = observe([&] { check(product); });
    done_by_hand(run, product.c.values);
    stays_sparse(run, product.expected);
    rule::work_is_shared(run, product.a.values, 2,
                         "Give each row of C a thread, and let it look only at that row's products.");
    show_counters(run);
}

TEST_CASE("copes with the largest sizes") {
    for (const int height : huge_lengths()) {
        const EmptyRows a("a", height);
        const EmptyRows b("b", 1);
        const auto offsets = huge_buffer<int>("offsets", std::int64_t{height} + 1);
        spgemm_count(a.device(), b.device(), offsets.device());
    }
    for (const int height : huge_lengths()) {
        const EmptyRows a("a", height);
        const EmptyRows b("b", 1);
        const auto offsets = huge_buffer<const int>("c.offsets", std::int64_t{height} + 1);
        const CsrOutput entries("c", 0, 0);
        spgemm_fill(a.device(), b.device(),
                    {const_cast<int*>(offsets.device()), entries.columns.device(), entries.values.device()});
    }
}

TEST_CASE("is timed") {
    // Most of the room is for cuSPARSE's buffers.
    for (const int height : timed_length(4000, 1 << 20, 1 << 13)) {
        const Matrix band = banded(height);
        const Product product = without_cancelling(band, band);
        const CsrOutput& c = product.c;
        const Benchmark bench({.bytes = 8.0 * (2 * band.nnz() + product.expected.nnz()) + 12.0 * height});
        bench.cpu([&] { return reference::spgemm(product.left, product.right); });
        const auto answer = [&] {
            spgemm_count(product.a.device(), product.b.device(), c.offsets.device());
            spgemm_fill(product.a.device(), product.b.device(), c.device());
        };
        const auto library = [&] {
            const auto multiply = YARDSTICK(yardstick_spgemm);
            multiply(product.a.device(), product.b.device(), c.device());
        };
        const auto verify = [&] { expect_csr(c, {product.expected}); };
        bench.kernel(answer, verify);
        bench.with_transfers(answer);
        bench.yardstick("cusparseSpGEMM", library, verify);
    }
}
