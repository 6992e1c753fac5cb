// occupancy counts with the best occupancy that its shared memory allows, and says what that is.
#include <cmath>

#include "devices.hpp"
#include "exercises.hpp"
#include "reference.hpp"
#include "yardsticks.hpp"

using namespace warpbook::harness;

namespace {

double occupancy_of(std::uint64_t threads, std::uint64_t shared_bytes) {
    return static_cast<double>(resident_blocks(threads, shared_bytes) * threads) /
           attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
}

std::string percent(double share) {
    return text(std::lround(100 * share), "%");
}

void judge_launch(const warpbook::simulator::LaunchCount& launch, float returned) {
    const std::uint64_t threads = threads_per_block(launch);
    const std::uint64_t shared_bytes = shared_bytes_of(launch);
    const double reached = occupancy_of(threads, shared_bytes);
    double best = 0;
    for (int other = 32; other <= attribute(cudaDevAttrMaxThreadsPerBlock); other += 32)
        best = std::max(best, occupancy_of(other, shared_bytes));
    const std::string account =
        text("With ", threads, " threads and ", shared_bytes,
             " bytes of shared memory for each block, a multiprocessor of device ", current_device(),
             " holds ", resident_blocks(threads, shared_bytes) * threads, " threads, of the ",
             attribute(cudaDevAttrMaxThreadsPerMultiProcessor), " that it has room for.");
    if (reached < best) {
        rule::broken({"rule/low-occupancy", "Another block size would fill the GPU better"},
                     text("The counts are right, but the occupancy is ", percent(reached),
                          " where it could be ", percent(best), ". ", account,
                          " Ask cudaOccupancyMaxPotentialBlockSize, and tell it about the shared memory."),
                     launch.where);
    }
    fills_the_device_once(
        launch,
        "cudaOccupancyMaxPotentialBlockSize gives that number too, if you tell it about the shared memory.");
    if (!(std::abs(returned - reached) < 1e-3)) {
        rule::broken({"rule/wrong-occupancy", "That is not the launch's occupancy"},
                     text("The counts are right, but the function returned ", returned, ". ", account,
                          " That is an occupancy of ", reached, "."),
                     launch.where);
    }
}

}  // namespace

TEST_CASE("counts into any number of bins") {
    for (const int bins : each("bins", {1, 1025})) {
        for (const int n : each("n", {1, 1031})) {
            const auto keys = input("keys", random_values<int>(n, 0, bins - 1));
            const auto counts = output<int>("counts", bins);
            occupancy(keys.device(), counts.device(), n, bins);
            expect_equal(counts, reference::histogram(keys.host(), bins));
        }
    }
}

TEST_CASE("fills each device as well as its shared memory allows") {
    for (const int device : each_device()) {
        const OnDevice on(device);
        for (const int bins : each("bins", {256, most_bins})) {
            constexpr int n = 40009;
            const auto keys = input("keys", random_values<int>(n, 0, bins - 1));
            const auto counts = output<int>("counts", bins);
            float returned = 0;
            const auto run = observe([&] { returned = occupancy(keys.device(), counts.device(), n, bins); });
            on.expect_still_current();
            expect_equal(counts, reference::histogram(keys.host(), bins));
            rule::uses_shared_memory(run, "Keep histogram_kernel as it is.");
            if (const auto* launch = main_launch(run)) judge_launch(*launch, returned);
        }
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const auto keys = huge_input<int>("keys", n);
        const auto counts = output<int>("counts", 10);
        occupancy(keys.device(), counts.device(), n, 10);
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(sizeof(int))) {
        const auto keys = input("keys", random_values<int>(n, 0, most_bins - 1));
        const auto counts = output<int>("counts", most_bins);
        const Benchmark bench({.bytes = 1.0 * sizeof(int) * n});
        const auto expected = bench.cpu([&] { return reference::histogram(keys.host(), most_bins); });
        const auto verify = [&] { expect_equal(counts, expected); };
        bench.kernel([&] { occupancy(keys.device(), counts.device(), n, most_bins); }, verify);
        for (const int threads : {256, 64}) {
            bench.yardstick(
                text("blocks of ", threads, " threads"),
                [&] {
                    YARDSTICK(histogram_in_blocks_of)(threads, keys.device(), counts.device(), n, most_bins);
                },
                verify);
        }
    }
}
