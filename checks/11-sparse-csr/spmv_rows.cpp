#include "support/spmv.hpp"

using namespace sparse;

namespace {

void multiply(const Spmv& product) {
    spmv_rows(product.a.device(), product.x.device(), product.y.device());
}

}  // namespace

TEST_CASE("multiplies matrices of every shape") {
    for (const Matrix& matrix : awkward_matrices()) {
        const Spmv product(matrix);
        multiply(product);
        product.expect_product();
    }
}

TEST_CASE("shares the rows among threads") {
    for (const int height : each("height", {2048})) {
        const Spmv product(banded(height));
        const auto run = observe([&] { multiply(product); });
        product.expect_product();
        done_by_hand(run, product.y);
        rule::work_is_shared(run, product.y, 64);
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int height : huge_lengths()) {
        const EmptyRows a("a", height);
        const auto x = input<float>("x", 1);
        const auto y = huge_output<float>("y", height);
        spmv_rows(a.device(), x.device(), y.device());
    }
}

TEST_CASE("is timed") {
    for (const int height : timed_length(68, 1 << 23, 1 << 18)) {
        const Spmv product(matrix_to_time(banded, height, "7 diagonals"));
        product.time([&] { multiply(product); });
    }
}
