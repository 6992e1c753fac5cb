#include "exercises.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

TEST_CASE("reverses arrays of every length") {
    for (const int n : awkward_lengths({.most = max_reverse_length})) {
        const auto values = in_out<float>("values", n);
        reverse(values.device(), n);
        expect_equal(values, reference::reverse(values.host()));
    }
}

TEST_CASE("passes the values through shared memory") {
    for (const int n : each("n", {1000})) {
        const auto values = in_out<float>("values", n);
        const auto run = observe([&] { reverse(values.device(), n); });
        rule::passes_through_shared_memory(
            run, values, "Declare the array with __shared__, so that the whole block sees it.");
        rule::work_is_shared(run, values);
        show_counters(run);
    }
}
