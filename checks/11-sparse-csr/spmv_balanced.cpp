#include "support/spmv.hpp"

using namespace sparse;

namespace {

struct Product : Spmv {
    using Spmv::Spmv;

    void run() const { spmv_balanced(a.device(), x.device(), y.device(), scratch.device()); }

    BufferOf<int> scratch = workspace<int>("workspace", spmv_balanced_workspace(matrix.height, matrix.nnz()));
};

// Any way of splitting a long row passes, down to a block of 64 threads for it. One warp is too little.
void no_thread_does_much(const Observation& run, const Matrix& matrix, int long_row) {
    constexpr std::uint64_t bytes_per_entry = 12;  // Its column, its value and an element of x.
    const std::uint64_t allowed = matrix.nnz() / 50;
    std::uint64_t bytes = 0;  // Launches run one after another, so their busiest threads add up.
    const warpbook::simulator::LaunchCount* worst = nullptr;
    for (const auto& launch : run.optimised->launches) {
        bytes += launch.most_bytes_read_by_a_thread;
        if (!worst || launch.most_bytes_read_by_a_thread > worst->most_bytes_read_by_a_thread)
            worst = &launch;
    }
    show_counter("bytes read by the busiest thread", static_cast<double>(bytes));
    const std::uint64_t entries = bytes / bytes_per_entry;
    if (!worst || entries <= allowed) return;

    const auto is_about = [&](double expected) {
        return entries > 0.95 * expected && entries < 1.4 * expected;
    };
    const char* advice = is_about(long_row) ? "That is the whole of the long row. "
                         : is_about(long_row / 32.0)
                             ? "A warp for the long row is better than a thread, but it is "
                               "still only 32 threads. "
                             : "";
    rule::broken({"rule/unbalanced-work", "A few threads do most of the work"},
                 text("The result is right, but the busiest thread read ", bytes, " bytes, enough for ",
                      entries, " entries. The limit is ", allowed, ", which is 2% of the matrix.\n", advice,
                      "A launch lasts as long as its busiest thread. Give every thread a few entries, and "
                      "let it find their rows by binary search."),
                 worst->where);
}

}  // namespace

TEST_CASE("multiplies matrices of every shape") {
    for (const Matrix& matrix : awkward_matrices()) {
        const Product product(matrix);
        product.run();
        product.expect_product();
    }
    const Case named("rows that end just where a share of 8, 32, 256 or 2,048 entries does");
    const Product product(with_row_lengths(2100, {8, 0, 24, 0, 224, 0, 0, 1792, 0, 2048, 0}));
    product.run();
    product.expect_product();
}

TEST_CASE("leaves out no entry at the end") {
    // One more than any likely number of entries for a block.
    for (const int nnz : each("nnz", {257, 2049, 8193})) {
        const Product product(with_row_lengths(nnz, {nnz - 3, 0, 3}));
        product.run();
        product.expect_product();
    }
}

TEST_CASE("shares a long row among many threads") {
    if (is_slow_run()) return;
    constexpr int long_row = 60'000;
    std::vector<int> lengths = random_values<int>(3001, 1, 4);
    lengths[1234] = long_row;
    const Case named("one row of 60,000 entries");
    const Product product(with_row_lengths(70'001, lengths));
    const auto run = observe([&] { product.run(); });
    product.expect_product();
    done_by_hand(run, product.y);
    show_counters(run);
    if (run.optimised) no_thread_does_much(run, product.matrix, long_row);
}

TEST_CASE("copes with the largest sizes") {
    for (const int height : huge_lengths()) {
        const EmptyRows a("a", height);
        const auto x = input<float>("x", 1);
        const auto y = huge_output<float>("y", height);
        const auto scratch = huge_buffer<int>("workspace", spmv_balanced_workspace(height, 0));
        spmv_balanced(a.device(), x.device(), y.device(), scratch.device());
    }
}

TEST_CASE("copes with the longest row") {
    for (const int nnz : huge_lengths()) {
        const auto offsets = input("a.offsets", std::vector{0, nnz});
        const auto columns = huge_buffer<const int>("a.columns", nnz);
        const auto values = huge_input<float>("a.values", nnz);
        const auto x = huge_buffer<float>("x", nnz);
        const auto y = output<float>("y", 1);
        const auto scratch = huge_buffer<int>("workspace", spmv_balanced_workspace(1, nnz));
        spmv_balanced({1, nnz, nnz, offsets.device(), columns.device(), values.device()}, x.device(),
                      y.device(), scratch.device());
    }
}

TEST_CASE("is timed") {
    for (const int height : timed_length(220, 1 << 21, 1 << 16)) {
        const Product product(matrix_to_time(power_law, height, "power-law lengths"));
        product.time([&] { product.run(); }, /*beside_thread_per_row=*/true);
    }
}
