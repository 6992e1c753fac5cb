#include "exercises.hpp"
#include "reductions.hpp"
#include "reference.hpp"
#include "yardsticks.hpp"

using namespace reductions;

TEST_CASE("adds up arrays of every length") {
    for (const int n : awkward_lengths()) {
        const auto values = input("values", exact_values(n));
        const auto sum = output<float>("sum", 1);
        block_sum(values.device(), sum.device(), n);
        expect_equal(sum, reference::sum(values.host()),
                     {{"It looks as if nothing was added to it after it was cleared.", 0.0f},
                      {only_first_warp, reference::sum(of_first_warp(values.host())),
                       "wrong-result/first-warp-only"}});
    }
}

TEST_CASE("adds up each block's share as a tree") {
    for (const int n : each("n", {8192})) {
        const auto values = input<float>("values", n);
        const auto sum = output<float>("sum", 1);
        const auto run = observe([&] { block_sum(values.device(), sum.device(), n); });
        rule::written_by_kernel(run, sum);
        rule::work_is_shared(run, values);
        uses_own_kernels(run);
        if (run.optimised) {
            rule::few_atomics(run, launched(*run.optimised).threads / 16,
                              "After the tree, one thread of the block has the total to add.");
        }
        combines_as_a_tree(run);
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const auto values = huge_input<float>("values", n);
        const auto sum = output<float>("sum", 1);
        block_sum(values.device(), sum.device(), n);
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(sizeof(float))) {
        const auto values = input("values", random_values<float>(n, 0, 1));
        const auto sum = output<float>("sum", 1);
        const Benchmark bench({.bytes = 1.0 * sizeof(float) * n});
        const double expected = bench.cpu([&] { return reference::sum(values.host()); });
        const auto answer = [&] { block_sum(values.device(), sum.device(), n); };
        const auto verify = [&] { expect_close(sum, expected, roundings(n, expected)); };
        bench.kernel(answer, verify);
        bench.with_transfers(answer);
        bench.yardstick(
            "CUB",
            [&] {
                YARDSTICK(cub_sum)
                (values.device(), sum.device(), n);
            },
            verify);
    }
}
