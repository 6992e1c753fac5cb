#include "exercises.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

// Room for a running sum too, which adds and subtracts each element as the window moves on.
Tolerance tolerance_for(const std::vector<float>& in) {
    return roundings(128, (2 * stencil_radius + 1) * largest_magnitude(in));
}

}  // namespace

TEST_CASE("sums the windows of arrays of every length") {
    for (const int n : awkward_lengths()) {
        const auto in = input<float>("in", n);
        const auto out = output<float>("out", n);
        stencil_halo(in.device(), out.device(), n);
        expect_close(out, reference::window_sums(in.host()), tolerance_for(in.host()));
    }
}

TEST_CASE("reads each element about once") {
    for (const int n : each("n", {8192})) {
        const auto in = input<float>("in", n);
        const auto out = output<float>("out", n);
        const auto run = observe([&] { stencil_halo(in.device(), out.device(), n); });
        rule::written_by_kernel(run, out);
        rule::read_about_once(run, in, 2.5,
                              "Load the block's elements and their halo into a tile, and sum from the tile.");
        rule::uses_shared_memory_or_shuffles(run);
        rule::work_is_shared(run, out);
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const auto in = huge_buffer<float>("in", n);
        const auto out = huge_output<float>("out", n);
        stencil_halo(in.device(), out.device(), n);
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(2 * sizeof(float))) {
        const auto in = input<float>("in", n);
        const auto out = output<float>("out", n);
        const Benchmark bench({.bytes = 2.0 * sizeof(float) * n});
        const auto expected = bench.cpu([&] { return reference::window_sums(in.host()); });
        const auto sum = [&] { stencil_halo(in.device(), out.device(), n); };
        bench.kernel(sum, [&] { expect_close(out, expected, tolerance_for(in.host())); });
        bench.with_transfers(sum);
        bench.device_copy();
    }
}
