// global_index adds vectors whose length is a multiple of 1,024, with many blocks.
#include "exercises.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

TEST_CASE("adds vectors of several blocks") {
    for (const int n : each("n", {1024, 3072, 7168})) {
        const auto a = input<float>("a", n);
        const auto b = input<float>("b", n);
        const auto sum = output<float>("sum", n);
        global_index(a.device(), b.device(), sum.device(), n);
        expect_equal(sum, reference::add(a.host(), b.host()));
    }
}

TEST_CASE("shares the work among a kernel's threads") {
    for (const int n : each("n", {32768})) {
        const auto a = input<float>("a", n);
        const auto b = input<float>("b", n);
        const auto sum = output<float>("sum", n);
        const auto run = observe([&] { global_index(a.device(), b.device(), sum.device(), n); });
        rule::written_by_kernel(run, sum);
        // More threads than one block can have.
        rule::work_is_shared(run, sum, 2048, "Launch enough blocks for one thread per element.");
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths({.multiple_of = 1024})) {
        const auto a = huge_buffer<float>("a", n);
        const auto b = huge_buffer<float>("b", n);
        const auto sum = huge_output<float>("sum", n);
        global_index(a.device(), b.device(), sum.device(), n);
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(3 * sizeof(float))) {
        const auto a = input<float>("a", n);
        const auto b = input<float>("b", n);
        const auto sum = output<float>("sum", n);
        const Benchmark bench({.bytes = 3.0 * sizeof(float) * n});
        const auto expected = bench.cpu([&] { return reference::add(a.host(), b.host()); });
        const auto answer = [&] { global_index(a.device(), b.device(), sum.device(), n); };
        bench.kernel(answer, [&] { expect_equal(sum, expected); });
        bench.with_transfers(answer);
        bench.device_copy();
    }
}
