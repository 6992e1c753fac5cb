#include "exercises.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

// A warp with one lane at work cannot scatter its accesses, but it wastes most of each sector all the same.
void fills_its_sectors(const Observation& run) {
    if (!run.optimised) return;
    for (const auto& launch : run.optimised->launches) {
        for (const auto& access : launch.accesses) {
            const double bytes_per_request =
                static_cast<double>(access.lanes) * access.bytes_per_lane / access.requests;
            if (access.buffer == "in" && bytes_per_request < 32) {
                rule::broken(
                    {"rule/partial-warps", "Nearly empty warps"},
                    text("The result is right, but on average a warp loaded only ", bytes_per_request,
                         " bytes of in at a time, and a sector has 32. The block size is ",
                         launch.block[0] * launch.block[1] * launch.block[2],
                         ": use whole warps, and give neighbouring threads neighbouring "
                         "elements."),
                    access.where);
            }
        }
    }
}

}  // namespace

TEST_CASE("scales the rows of matrices of every shape") {
    const auto check = [](Shape shape) {
        const auto in = input<float>("in", shape);
        const auto gains = input<float>("gains", shape.height);
        const auto out = output<float>("out", shape);
        coalesce(in.device(), gains.device(), out.device(), shape.width, shape.height);
        expect_equal(out, reference::scale_rows(in.host(), gains.host(), shape.width));
    };
    for (const Shape shape : awkward_shapes()) check(shape);
    for (const Shape shape : each_shape({{1025, 2}, {2500, 3}, {3, 1100}})) check(shape);
}

TEST_CASE("loads and stores whole sectors") {
    for (const Shape shape : each_shape({{2048, 32}})) {
        const auto in = input<float>("in", shape);
        const auto gains = input<float>("gains", shape.height);
        const auto out = output<float>("out", shape);
        const auto run =
            observe([&] { coalesce(in.device(), gains.device(), out.device(), shape.width, shape.height); });
        rule::written_by_kernel(run, out);
        rule::coalesced(run, 1.75, "Let threadIdx.x step along a row, where the elements are neighbours.");
        rule::work_is_shared(run, out);
        fills_its_sectors(run);
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const Shape shape : huge_shapes()) {
        const auto in = huge_buffer<float>("in", shape);
        const auto gains = huge_buffer<float>("gains", shape.height);
        const auto out = huge_output<float>("out", shape);
        coalesce(in.device(), gains.device(), out.device(), shape.width, shape.height);
    }
}

TEST_CASE("is timed") {
    for (const Shape shape : timed_shape(2 * sizeof(float), {4096, 16384})) {
        const auto in = input<float>("in", shape);
        const auto gains = input<float>("gains", shape.height);
        const auto out = output<float>("out", shape);
        const Benchmark bench({.bytes = 2.0 * sizeof(float) * shape.width * shape.height});
        const auto expected =
            bench.cpu([&] { return reference::scale_rows(in.host(), gains.host(), shape.width); });
        const auto scale = [&] {
            coalesce(in.device(), gains.device(), out.device(), shape.width, shape.height);
        };
        bench.kernel(scale, [&] { expect_equal(out, expected); });
        bench.with_transfers(scale);
        bench.device_copy();
    }
}
