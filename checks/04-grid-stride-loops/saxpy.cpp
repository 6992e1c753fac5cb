// saxpy updates every element exactly once, whatever launch shape it is given.
#include "exercises.hpp"
#include "harness/harness.hpp"
#include "launch_shape.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

constexpr float alpha = 0.7f;

// A product and a sum, fused or not, and the reference's own rounding. No term exceeds 100.
const Tolerance tolerance = roundings(3, 200);

}  // namespace

TEST_CASE("is right for every length on every launch shape") {
    for (const int n : awkward_lengths()) {
        for (const Launch launch : awkward_launches()) {
            const auto x = input<float>("x", n);
            const auto y = in_out<float>("y", n);
            saxpy(alpha, x.device(), y.device(), n, launch.blocks, launch.threads);
            expect_close(y, reference::saxpy(alpha, x.host(), y.host()), tolerance);
        }
    }
}

TEST_CASE("shares the work among all threads of the given launch") {
    constexpr Launch launch{.blocks = 6, .threads = 96};
    for (const int n : each("n", {5000})) {
        const auto x = input<float>("x", n);
        const auto y = in_out<float>("y", n);
        const auto run =
            observe([&] { saxpy(-alpha, x.device(), y.device(), n, launch.blocks, launch.threads); });
        expect_close(y, reference::saxpy(-alpha, x.host(), y.host()), tolerance);
        rule::written_by_kernel(run, y);
        launch_shape::is_kept(run, launch.blocks, launch.threads);
        rule::work_is_shared(run, y, 2 * launch.threads, "Every block should take its share.");
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const std::int64_t n : launch_shape::beyond_32_bits()) {
        const auto x = huge_buffer<float>("x", n);
        const auto y = huge_output<float>("y", n);
        saxpy(alpha, x.device(), y.device(), n, static_cast<int>(n / 256), 256);
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(2 * sizeof(float))) {
        const auto x = input<float>("x", n);
        const auto y = in_out<float>("y", n);
        const Launch launch = launch_shape::filling_the_gpu();
        const Benchmark bench({.bytes = 3.0 * sizeof(float) * n});
        const auto expected = bench.cpu([&] { return reference::saxpy(alpha, x.host(), y.host()); });
        bench.kernel([&] { saxpy(alpha, x.device(), y.device(), n, launch.blocks, launch.threads); },
                     [&] { expect_close(y, expected, tolerance); });
        bench.device_copy();
    }
}
