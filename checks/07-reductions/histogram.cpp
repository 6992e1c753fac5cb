#include "exercises.hpp"
#include "reductions.hpp"
#include "reference.hpp"
#include "yardsticks.hpp"

using namespace reductions;

namespace {

std::vector<unsigned char> random_bytes(int n) {
    return random_values<unsigned char>(n, 0, bin_count - 1);
}

// A block that counts no more bytes than it has bins saves nothing, but it is the technique all the same.
void counts_in_private_bins(const Observation& run, std::uint64_t n) {
    if (!run.optimised) return;
    const bool counts_in_shared =
        accesses(*run.optimised, Space::shared, Direction::atomic).by_threads >= n / 16;
    const std::uint64_t one_for_each_bin = bin_count * launched(*run.optimised).blocks;
    rule::few_atomics(run, counts_in_shared ? one_for_each_bin : n / 4,
                      "Count in bins in shared memory, and add each of them to `bins` once for each block.");
    rule::uses_shared_memory(run, "Each block is to count in bins of its own.");
}

// A warp that merges bins touches several sectors of them. One that counts equal bytes touches a single one.
void counts_before_it_adds(const Activity& activity, std::uint64_t n) {
    for (const LaunchCount& launch : activity.launches) {
        for (const auto& access : launch.accesses) {
            const bool is_global_atomic =
                access.space == Space::global && access.direction == Direction::atomic;
            if (!is_global_atomic || access.lanes < n / 2 || access.transactions > access.requests) continue;
            rule::broken(
                {"rule/too-many-atomics", "Too many atomics"},
                "The result is right, but this line adds to `bins` in global memory once for each byte, and "
                "atomics on one address take turns.\nCount in bins in shared memory, and add each of them to "
                "`bins` once for each block.",
                access.where);
        }
    }
}

}  // namespace

TEST_CASE("counts the bytes of arrays of every length and alignment") {
    const auto check = [](std::vector<unsigned char> values, int offset) {
        const auto bytes = input("bytes", std::move(values), {.offset = offset});
        const auto bins = output<unsigned int>("bins", bin_count);
        histogram(bytes.device(), bins.device(), static_cast<int>(bytes.size()));
        expect_equal(bins, reference::histogram(bytes.host()));
    };
    for (const int n : awkward_lengths()) check(random_bytes(n), 0);
    for (const int n : each("n", {5, 1000})) {
        const Case named("bytes is not aligned to 4 bytes");
        check(random_bytes(n), 3);
    }
    for (const int n : each("n", {70'001})) {
        const Case named("every byte is 255");
        check(std::vector<unsigned char>(n, 255), 0);
    }
}

TEST_CASE("counts in bins that are private to a block") {
    for (const int n : each("n", {32'768})) {
        const auto bytes = input("bytes", random_bytes(n));
        const auto bins = output<unsigned int>("bins", bin_count);
        const auto run = observe([&] { histogram(bytes.device(), bins.device(), n); });
        rule::written_by_kernel(run, bins);
        uses_own_kernels(run);
        counts_in_private_bins(run, n);
        rule::read_about_once(run, bytes);
        rule::work_is_shared(run, bytes);
        show_counters(run);
    }
    // Whatever the size of its share, a block then needs an atomic for each bin at most, not for each byte.
    for (const int n : each("n", {32'768})) {
        const Case named("every byte is 7");
        const auto bytes = input("bytes", std::vector<unsigned char>(n, 7));
        const auto bins = output<unsigned int>("bins", bin_count);
        const auto run = observe([&] { histogram(bytes.device(), bins.device(), n); });
        if (run.optimised) counts_before_it_adds(*run.optimised, n);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const auto bytes = huge_input<unsigned char>("bytes", n);
        const auto bins = output<unsigned int>("bins", bin_count);
        histogram(bytes.device(), bins.device(), n);
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(1, 1 << 28, 1 << 22)) {
        const auto bytes = input("bytes", random_bytes(n));
        const auto bins = output<unsigned int>("bins", bin_count);
        const Benchmark bench({.bytes = 1.0 * n});
        const auto expected = bench.cpu([&] { return reference::histogram(bytes.host()); });
        const auto answer = [&] { histogram(bytes.device(), bins.device(), n); };
        const auto verify = [&] { expect_equal(bins, expected); };
        bench.kernel(answer, verify);
        bench.with_transfers(answer);
        bench.yardstick(
            "CUB",
            [&] {
                YARDSTICK(cub_histogram)
                (bytes.device(), bins.device(), n);
            },
            verify);
    }
}
