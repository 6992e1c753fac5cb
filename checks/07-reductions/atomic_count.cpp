#include "exercises.hpp"
#include "reductions.hpp"
#include "reference.hpp"

using namespace reductions;

TEST_CASE("counts the values above the threshold") {
    for (const int n : awkward_lengths()) {
        // Some values equal the threshold.
        constexpr float threshold = -2.25f;
        const auto values = input("values", exact_values(n));
        const auto count = output<int>("count", 1);
        atomic_count(values.device(), threshold, count.device(), n);
        expect_equal(count, reference::count_above(values.host(), threshold),
                     {{"This count includes the values that equal the threshold.",
                       reference::count_above(values.host(), threshold - 0.25f)}});
    }
}

TEST_CASE("is counted by many threads") {
    for (const int n : each("n", {4096})) {
        const auto values = input<float>("values", n);
        const auto count = output<int>("count", 1);
        const auto run = observe([&] { atomic_count(values.device(), 0.0f, count.device(), n); });
        rule::written_by_kernel(run, count);
        rule::work_is_shared(run, values);
        uses_own_kernels(run);
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const auto values = huge_input<float>("values", n);
        const auto count = output<int>("count", 1);
        atomic_count(values.device(), 0.5f, count.device(), n);
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(sizeof(float))) {
        const auto values = input<float>("values", n);
        const auto count = output<int>("count", 1);
        const Benchmark bench({.bytes = 1.0 * sizeof(float) * n});
        const int expected = bench.cpu([&] { return reference::count_above(values.host(), 0.0f); });
        const auto answer = [&] { atomic_count(values.device(), 0.0f, count.device(), n); };
        bench.kernel(answer, [&] { expect_equal(count, expected); });
        bench.with_transfers(answer);
        bench.device_copy();
    }
}
