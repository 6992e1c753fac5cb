// layer_norm normalises rows of halves with sums in float, also where the mean is far larger than the spread.
#include "support/rows.hpp"

using namespace rows;

namespace {

struct Problem {
    RowMajor size;
    double least = -3;
    double most = 5;
    HalfInput x{"x", size, random_values<float>(elements_of(size), least, most)};
    HalfInput weight{"weight", size.columns, random_values<float>(size.columns, 0.5, 2)};
    HalfInput bias{"bias", size.columns, around_zero(size.columns, 1)};
    BufferOf<__half> y = output<__half>("y", size);

    void answer() const {
        layer_norm(x.device(), weight.device(), bias.device(), y.device(), size.rows, size.columns);
    }

    Doubles on_cpu() const { return reference::layer_norm(x.values, weight.values, bias.values); }

    // A few roundings to half, and the mean's own error in float, which the row's scale magnifies.
    Tolerance tolerance(const Doubles& expected) const {
        constexpr double floats_in_a_half = 0x1p-13;  // The ratio of their epsilons.
        Doubles magnitudes;
        for (std::size_t first = 0; first < expected.size(); first += size.columns) {
            const auto [mean, scale] = reference::statistics_of(&x.values[first], size.columns);
            const double of_mean = 2 * floats_in_a_half * (1 + std::abs(mean) * scale);
            for (int c = 0; c < size.columns; ++c) {
                magnitudes.push_back(std::abs(expected[first + c] - bias.values[c]) +
                                     std::abs(bias.values[c]) + of_mean * weight.values[c]);
            }
        }
        return roundings(2, magnitudes);
    }

    void verify() const {
        const Doubles expected = on_cpu();
        Doubles as_a_sample = expected;
        for (std::size_t i = 0; i < expected.size(); ++i) {
            const double shift = bias.values[i % size.columns];
            as_a_sample[i] = (expected[i] - shift) * std::sqrt(1 - 1.0 / size.columns) + shift;
        }
        expect_close(y, expected, tolerance(expected),
                     {{"The squares were divided by columns - 1. Layer normalisation divides by columns.",
                       as_a_sample}});
    }

    void check() const {
        answer();
        verify();
    }

    // For a case with one difficulty, after the ordinary ones: any wrong result can be put down to that.
    void check_or_say(std::string_view explanation, warpbook::report::Cause cause) const {
        answer();
        const Doubles expected = on_cpu();
        expect_close(y, expected, tolerance(expected), {{explanation, y.result(), cause}});
    }
};

}  // namespace

TEST_CASE("is right for matrices of every shape") {
    for (const RowMajor size : awkward_sizes()) Problem{size}.check();
}

TEST_CASE("is right for rows that hardly vary") {
    for (const RowMajor size : each_size({{2, 5}, {2, 264}})) {
        const Case named("values from -0.004 to 0.004");
        Problem{size, -0.004, 0.004}.check_or_say(
            "Rows with a larger spread were right. Here the variance is smaller than norm_epsilon, which is "
            "to be "
            "added to it before the square root is taken.",
            "wrong-result/typical-mistake");
    }
}

TEST_CASE("is right for a large mean with a small spread") {
    for (const RowMajor size : each_size({{4, 7}, {3, 1000}})) {
        const Case named("values from 999 to 1,001");
        Problem{size, 999, 1001}.check_or_say(
            "Rows with a mean near 0 were right. Here the mean is far larger than the spread, so the "
            "variance "
            "loses its digits if it is the difference of two large numbers. Take the mean off each element "
            "before "
            "you square it, and do all of that in float.",
            "wrong-result/cancellation");
    }
}

TEST_CASE("is right for values whose squares do not fit in a half") {
    for (const RowMajor size : each_size({{2, 5}, {2, 264}})) {
        const Case named("values up to 60,000");
        Problem{size, -60'000, 60'000}.check_or_say(
            "Rows of small values were right. Here the sums and the squares are too large for a half, which "
            "ends "
            "at 65,504. Convert each element to float first, and keep the sums in floats.",
            "wrong-result/typical-mistake");
    }
}

TEST_CASE("goes through memory once") {
    for (const RowMajor size : each_size({{8, 2048}})) {
        const Problem problem{size};
        const auto run = observe([&] { problem.answer(); });
        problem.verify();
        rule::written_by_kernel(run, problem.y);
        rule::work_is_shared(run, problem.y, 16 * size.rows, "Share each row among a warp or a block.");
        rule::read_about_once(run, problem.x.buffer, 1.5, "Keep the row in shared memory or in registers.");
        rule::stores_only(run, problem.y.size() * sizeof(__half),
                          "Store each result once, when it is finished.");
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const RowMajor size : huge_sizes(most_columns)) {
        const auto x = huge_input<__half>("x", size);
        const auto weight = huge_buffer<const __half>("weight", size.columns);
        const auto bias = huge_buffer<const __half>("bias", size.columns);
        const auto y = huge_output<__half>("y", size);
        layer_norm(x.device(), weight.device(), bias.device(), y.device(), size.rows, size.columns);
    }
}

TEST_CASE("is timed") {
    for (const RowMajor wanted : {RowMajor{16'384, 4096}, {65'536, 768}}) {
        with_timed_size(wanted, 2 * sizeof(__half), [](RowMajor size) {
            const Problem problem{size};
            const Benchmark bench({.bytes = 2.0 * sizeof(__half) * elements_of(size)});
            const Doubles expected = bench.cpu([&] { return problem.on_cpu(); });
            bench.kernel([&] { problem.answer(); },
                         [&] { expect_close(problem.y, expected, roundings(2, 5)); });
            bench.device_copy();
        });
    }
}
