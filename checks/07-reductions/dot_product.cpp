#include "exercises.hpp"
#include "reductions.hpp"
#include "reference.hpp"
#include "yardsticks.hpp"

using namespace reductions;

TEST_CASE("multiplies vectors of every length and alignment") {
    const auto check = [](int n, int offset) {
        const auto a = input("a", exact_values(n), {.offset = offset});
        const auto b = input("b", exact_values(n));
        const auto result = output<float>("result", 1);
        dot_product(a.device(), b.device(), result.device(), n);
        expect_equal(result, reference::dot(a.host(), b.host()),
                     {{"It looks as if nothing was added to it after it was cleared.", 0.0f},
                      {only_first_warp, reference::dot(of_first_warp(a.host()), of_first_warp(b.host())),
                       "wrong-result/first-warp-only"}});
    };
    for (const int n : awkward_lengths()) check(n, 0);
    for (const int n : each("n", {8193})) check(n, 0);  // One more than fills a large tile.
    for (const int n : each("n", {1000})) {
        const Case named("a is not aligned to 16 bytes");
        check(n, 1);
    }
    // More elements than a capped grid has threads.
    if (observe([] {}).optimised) {
        for (const int n : each("n", {1'100'003})) check(n, 0);
    }
}

TEST_CASE("combines the sums with shuffles") {
    for (const int n : each("n", {8192})) {
        const auto a = input<float>("a", n);
        const auto b = input<float>("b", n);
        const auto result = output<float>("result", 1);
        const auto run = observe([&] { dot_product(a.device(), b.device(), result.device(), n); });
        rule::written_by_kernel(run, result);
        rule::work_is_shared(run, a);
        uses_own_kernels(run);
        rule::uses_shuffles(run, "Add up each warp's sums with __shfl_down_sync.");
        if (run.optimised) {
            rule::few_atomics(run, launched(*run.optimised).warps,
                              "After the shuffles, only one lane of a warp has a total to add.");
        }
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const auto a = huge_input<float>("a", n);
        const auto b = huge_input<float>("b", n);
        const auto result = output<float>("result", 1);
        dot_product(a.device(), b.device(), result.device(), n);
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(2 * sizeof(float))) {
        const auto a = input("a", random_values<float>(n, 0, 1));
        const auto b = input("b", random_values<float>(n, 0, 1));
        const auto result = output<float>("result", 1);
        const Benchmark bench({.bytes = 2.0 * sizeof(float) * n});
        const double expected = bench.cpu([&] { return reference::dot(a.host(), b.host()); });
        const auto answer = [&] { dot_product(a.device(), b.device(), result.device(), n); };
        const auto verify = [&] { expect_close(result, expected, roundings(n, expected)); };
        bench.kernel(answer, verify);
        bench.with_transfers(answer);
        bench.yardstick(
            "cublasSdot",
            [&] {
                YARDSTICK(cublas_dot)
                (a.device(), b.device(), result.device(), n);
            },
            verify);
    }
}
