#include <numeric>

#include "exercises.hpp"
#include "reductions.hpp"
#include "reference.hpp"
#include "yardsticks.hpp"

using namespace reductions;

namespace {

// Small enough that no sum of 2^26 of them overflows.
auto small_numbers(int n, int offset = 0) {
    return input("in", random_values<int>(n, -20, 30), {.offset = offset});
}

std::vector<int> without_offsets(const std::vector<int>& in) {
    std::vector<int> sums(in.size());
    for (std::size_t i = 1; i < in.size(); ++i) sums[i] = i % 256 == 0 ? 0 : sums[i - 1] + in[i - 1];
    return sums;
}

void spans_blocks(const Observation& run) {
    if (!run.optimised || run.optimised->launches.empty()) return;
    if (launched(*run.optimised).blocks == run.optimised->launches.size()) {
        rule::broken({"rule/single-block", "One block does it all"},
                     "The result is right, but a block runs on one multiprocessor, and the others stay idle. "
                     "Give each tile a block.",
                     run.optimised->launches.front().where);
    }
}

}  // namespace

TEST_CASE("scans arrays of every length and alignment") {
    const auto check = [](int n, int offset) {
        const auto in = small_numbers(n, offset);
        const auto out = output<int>("out", n, {.offset = offset});
        const auto scratch = workspace<int>("workspace", prefix_sum_workspace(n));
        prefix_sum(in.device(), out.device(), n, scratch.device());
        std::vector<int> inclusive(n);
        std::partial_sum(in.host().begin(), in.host().end(), inclusive.begin());
        expect_equal(out, reference::prefix_sum(in.host()),
                     {{"These sums include in[i] itself. out[i] is to stop just before it.", inclusive},
                      {"Every sum is 0: no element was added to another.", std::vector<int>(n)},
                      {"The sums start again from 0 every 256 elements: the tiles' offsets are missing.",
                       without_offsets(in.host())}});
    };
    for (const int n : awkward_lengths()) check(n, 0);
    for (const int n : each("n", {31 * 256 + 1, 8193})) check(n, 0);  // One more than fills a large tile.
    for (const int n : each("n", {1000})) {
        const Case named("in and out are not aligned to 16 bytes");
        check(n, 1);
    }
    // More tiles than a tile has elements: first for tiles of 256, then, in the quicker run, for tiles of
    // 1,024.
    for (const int n : each("n", {66'001})) {
        const Case named("more than 256 tiles of 256");
        check(n, 0);
    }
    if (observe([] {}).optimised) {
        for (const int n : each("n", {1'050'011})) check(n, 0);
    }
}

TEST_CASE("shares the scan among blocks") {
    for (const int n : each("n", {32'768})) {
        const auto in = small_numbers(n);
        const auto out = output<int>("out", n);
        const auto scratch = workspace<int>("workspace", prefix_sum_workspace(n));
        const auto run = observe([&] { prefix_sum(in.device(), out.device(), n, scratch.device()); });
        rule::written_by_kernel(run, out);
        uses_own_kernels(run);
        rule::work_is_shared(run, out, 64);
        rule::read_about_once(run, in, 3.0, "Build each sum from sums that other threads have made.");
        spans_blocks(run);
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const auto in = huge_buffer<const int>("in", n);
        const auto out = huge_output<int>("out", n);
        const auto scratch = huge_buffer<int>("workspace", prefix_sum_workspace(n));
        prefix_sum(in.device(), out.device(), n, scratch.device());
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(2 * sizeof(int) + 1)) {
        const auto in = small_numbers(n);
        const auto out = output<int>("out", n);
        const auto scratch = workspace<int>("workspace", prefix_sum_workspace(n));
        const Benchmark bench({.bytes = 2.0 * sizeof(int) * n});
        const auto expected = bench.cpu([&] { return reference::prefix_sum(in.host()); });
        const auto answer = [&] { prefix_sum(in.device(), out.device(), n, scratch.device()); };
        const auto verify = [&] { expect_equal(out, expected); };
        bench.kernel(answer, verify);
        bench.with_transfers(answer);
        bench.yardstick(
            "CUB",
            [&] {
                YARDSTICK(cub_prefix_sum)
                (in.device(), out.device(), n);
            },
            verify);
    }
}
