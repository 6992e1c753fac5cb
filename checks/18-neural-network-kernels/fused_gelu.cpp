// fused_gelu adds a bias, applies GELU and adds a residual, with no intermediate result in memory.
#include "support/rows.hpp"

using namespace rows;

namespace {

struct Problem {
    RowMajor size;
    double spread = 3;
    HalfInput x{"x", size, around_zero(elements_of(size), spread)};
    HalfInput bias{"bias", size.columns, around_zero(size.columns, 1)};
    HalfInput residual{"residual", size, around_zero(elements_of(size), 1)};
    BufferOf<__half> out = output<__half>("out", size);

    void answer() const {
        fused_gelu(x.device(), bias.device(), residual.device(), out.device(), size.rows, size.columns);
    }

    Doubles on_cpu() const { return reference::fused_gelu(x.values, bias.values, residual.values); }

    // It lets each of the three steps be rounded to a half.
    void verify() const {
        Doubles magnitudes, residual_first;
        for (std::size_t i = 0; i < x.values.size(); ++i) {
            const double v = x.values[i] + bias.values[i % size.columns];
            magnitudes.push_back(std::abs(v) + std::abs(residual.values[i]) + 0x1p-14);
            residual_first.push_back(reference::gelu(v + residual.values[i]));
        }
        expect_close(out, on_cpu(), roundings(2, magnitudes),
                     {{"The residual was added before GELU. It comes after.", residual_first},
                      {"The bias is missing.",
                       reference::fused_gelu(x.values, Floats(size.columns), residual.values)}});
    }
};

}  // namespace

TEST_CASE("is right for matrices of every shape") {
    for (const RowMajor size : awkward_sizes()) {
        const Problem problem{size};
        problem.answer();
        problem.verify();
    }
}

TEST_CASE("is right for large values") {
    for (const RowMajor size : each_size({{2, 40}, {3, 7}})) {
        const Case named("values up to 500");
        const Problem problem{size, 500};
        problem.answer();
        problem.verify();
    }
}

TEST_CASE("goes through memory once") {
    for (const RowMajor size : each_size({{24, 512}})) {
        const Problem problem{size};
        const auto run = observe([&] { problem.answer(); });
        problem.verify();
        rule::written_by_kernel(run, problem.out);
        rule::work_is_shared(run, problem.out, 64);
        rule::stores_only(run, problem.out.size() * sizeof(__half),
                          "Take each element through all three steps in a variable, and store it once.");
        rule::coalesced(run);
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const RowMajor size : huge_sizes(most_columns)) {
        const auto x = huge_input<__half>("x", size);
        const auto bias = huge_buffer<const __half>("bias", size.columns);
        const auto residual = huge_input<__half>("residual", size);
        const auto out = huge_output<__half>("out", size);
        fused_gelu(x.device(), bias.device(), residual.device(), out.device(), size.rows, size.columns);
    }
}

TEST_CASE("is timed") {
    with_timed_size({16'384, 4096}, 3 * sizeof(__half), [](RowMajor size) {
        const Problem problem{size};
        const Benchmark bench({.bytes = 3.0 * sizeof(__half) * elements_of(size)});
        const Doubles expected = bench.cpu([&] { return problem.on_cpu(); });
        bench.kernel([&] { problem.answer(); },
                     [&] { expect_close(problem.out, expected, roundings(2, 5)); });
        bench.device_copy();
    });
}
