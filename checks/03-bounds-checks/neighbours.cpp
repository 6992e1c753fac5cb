// neighbours subtracts each element's left neighbour from its right one, and never reads off either end.
#include "exercises.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

TEST_CASE("takes differences at every length") {
    for (const int n : awkward_lengths()) {
        const auto values = input<float>("values", n);
        const auto differences = output<float>("differences", n);
        neighbours(values.device(), differences.device(), n);
        expect_equal(differences, reference::differences(values.host()));
    }
}

TEST_CASE("shares the work among a kernel's threads") {
    for (const int n : each("n", {1000})) {
        const auto values = input<float>("values", n);
        const auto differences = output<float>("differences", n);
        const auto run = observe([&] { neighbours(values.device(), differences.device(), n); });
        rule::written_by_kernel(run, differences);
        rule::work_is_shared(run, differences);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const auto values = huge_buffer<float>("values", n);
        const auto differences = huge_output<float>("differences", n);
        neighbours(values.device(), differences.device(), n);
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(2 * sizeof(float))) {
        const auto values = input<float>("values", n);
        const auto differences = output<float>("differences", n);
        const Benchmark bench({.bytes = 2.0 * sizeof(float) * n});
        const auto expected = bench.cpu([&] { return reference::differences(values.host()); });
        bench.kernel([&] { neighbours(values.device(), differences.device(), n); },
                     [&] { expect_equal(differences, expected); });
        bench.device_copy();
    }
}
