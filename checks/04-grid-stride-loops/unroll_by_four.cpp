// unroll_by_four squares every element on any launch shape, four in each step of its loop.
#include <cstdint>

#include "exercises.hpp"
#include "harness/harness.hpp"
#include "launch_shape.hpp"
#include "reference.hpp"
#include "yardsticks.hpp"

using namespace warpbook::harness;

namespace {

// In a loop that takes four elements a step, no one load serves much more than a quarter of them. This looks
// at the optimised code, so an inner loop of four and `#pragma unroll 4` count as well.
void takes_four_a_step(const Observation& run, int n) {
    if (!run.optimised) return;
    for (const auto& launch : run.optimised->launches) {
        for (const auto& access : launch.accesses) {
            const bool reads_values =
                access.direction == warpbook::simulator::Direction::load && access.buffer == "values";
            if (reads_values && 10 * access.lanes > 3U * n) {
                rule::broken(
                    {"rule/not-unrolled", "Fewer than four elements a step"},
                    text("The result is right, but one read on this line fetched ", access.lanes, " of the ",
                         n,
                         " values. With four reads in each step of the loop, each fetches about a quarter."),
                    access.where);
                return;
            }
        }
    }
}

// A loop that handles four elements but moves on by one gives the right result, four times over.
void writes_each_once(const Observation& run, int n) {
    if (!run.optimised) return;
    std::uint64_t bytes = 0;
    for (const auto& launch : run.optimised->launches) {
        for (const auto& access : launch.accesses) {
            if (access.buffer == "squares") bytes += access.lanes * access.bytes_per_lane;
        }
    }
    const std::uint64_t writes = bytes / sizeof(float);
    if (2 * writes <= 3U * n) return;
    rule::broken({"rule/repeated-work", "Elements are done more than once"},
                 text("The result is right, but it took ", writes, " writes for ", n,
                      " squares. A step that takes four elements must also move on by four."));
}

}  // namespace

// These come first because a lost tail is plainer to see after a whole step than alone.
TEST_CASE("takes whole steps, and then the tail") {
    const Case shape("1 block of 2 threads");
    for (const int n : each("n", {8, 13})) {
        const auto values = input<float>("values", n);
        const auto squares = output<float>("squares", n);
        unroll_by_four(values.device(), squares.device(), n, 1, 2);
        expect_equal(squares, reference::squares(values.host()));
    }
}

TEST_CASE("is right for every length on every launch shape") {
    for (const int n : awkward_lengths()) {
        for (const Launch launch : awkward_launches()) {
            const auto values = input<float>("values", n);
            const auto squares = output<float>("squares", n);
            unroll_by_four(values.device(), squares.device(), n, launch.blocks, launch.threads);
            expect_equal(squares, reference::squares(values.host()));
        }
    }
}

TEST_CASE("takes four elements a step, on all threads of the given launch") {
    constexpr Launch launch{.blocks = 3, .threads = 64};
    for (const int n : each("n", {10'000})) {
        const auto values = input<float>("values", n);
        const auto squares = output<float>("squares", n);
        const auto run = observe(
            [&] { unroll_by_four(values.device(), squares.device(), n, launch.blocks, launch.threads); });
        rule::written_by_kernel(run, squares);
        launch_shape::is_kept(run, launch.blocks, launch.threads);
        writes_each_once(run, n);
        rule::work_is_shared(run, squares, 2 * launch.threads, "Every block should take its share.");
        takes_four_a_step(run, n);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const std::int64_t n : launch_shape::beyond_32_bits()) {
        const auto values = huge_buffer<float>("values", n);
        const auto squares = huge_output<float>("squares", n);
        unroll_by_four(values.device(), squares.device(), n, static_cast<int>(n / 256), 256);
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(2 * sizeof(float))) {
        const auto values = input<float>("values", n);
        const auto squares = output<float>("squares", n);
        const Launch launch = launch_shape::filling_the_gpu();
        const Benchmark bench({.bytes = 2.0 * sizeof(float) * n});
        const auto expected = bench.cpu([&] { return reference::squares(values.host()); });
        const auto verify = [&] { expect_equal(squares, expected); };
        bench.kernel(
            [&] { unroll_by_four(values.device(), squares.device(), n, launch.blocks, launch.threads); },
            verify);
        bench.yardstick(
            "one element a step",
            [&] {
                YARDSTICK(square_one_a_step)
                (values.device(), squares.device(), n, launch.blocks, launch.threads);
            },
            verify);
    }
}
