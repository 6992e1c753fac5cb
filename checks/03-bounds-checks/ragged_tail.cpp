// ragged_tail adds vectors of any length, and touches nothing beyond them.
#include "exercises.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

TEST_CASE("adds vectors of every length") {
    for (const int n : awkward_lengths()) {
        const auto a = input<float>("a", n);
        const auto b = input<float>("b", n);
        const auto sum = output<float>("sum", n);
        ragged_tail(a.device(), b.device(), sum.device(), n);
        expect_equal(sum, reference::add(a.host(), b.host()));
    }
}

TEST_CASE("shares the work among a kernel's threads") {
    for (const int n : each("n", {1000})) {
        const auto a = input<float>("a", n);
        const auto b = input<float>("b", n);
        const auto sum = output<float>("sum", n);
        const auto run = observe([&] { ragged_tail(a.device(), b.device(), sum.device(), n); });
        rule::written_by_kernel(run, sum);
        rule::work_is_shared(run, sum);
    }
}

TEST_CASE("does not launch a whole block for each element") {
    for (const int n : each("n", {1100})) {
        const auto a = input<float>("a", n);
        const auto sum = output<float>("sum", n);
        const auto run = observe([&] { ragged_tail(a.device(), a.device(), sum.device(), n); });
        if (!run.optimised) return;
        for (const auto& launch : run.optimised->launches) {
            const std::int64_t blocks = launch.grid[0];
            const std::int64_t threads = launch.block[0];
            if (blocks < n || blocks > n + threads) continue;
            if (threads == 1) {
                rule::broken(
                    {"rule/blocks-of-one-thread", "A block for each element"},
                    "The result is right, but a GPU runs 32 threads of a block at once, so a block of one "
                    "thread "
                    "leaves 31 places empty. Use blocks of 256 threads, and let the spare ones do nothing.",
                    launch.where);
            }
            rule::broken({"rule/far-too-many-threads", "Far too many threads"},
                         text("The result is right, but the launch has ", blocks, " blocks of ", threads,
                              " threads for ", n,
                              " elements. Divide by the size of a block, and mind the brackets: / comes "
                              "before + and -."),
                         launch.where);
        }
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const auto a = huge_buffer<float>("a", n);
        const auto b = huge_buffer<float>("b", n);
        const auto sum = huge_output<float>("sum", n);
        ragged_tail(a.device(), b.device(), sum.device(), n);
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(3 * sizeof(float))) {
        const auto a = input<float>("a", n);
        const auto b = input<float>("b", n);
        const auto sum = output<float>("sum", n);
        const Benchmark bench({.bytes = 3.0 * sizeof(float) * n});
        const auto expected = bench.cpu([&] { return reference::add(a.host(), b.host()); });
        const auto answer = [&] { ragged_tail(a.device(), b.device(), sum.device(), n); };
        bench.kernel(answer, [&] { expect_equal(sum, expected); });
        bench.with_transfers(answer);
        bench.device_copy();
    }
}
