// bug_slow fades between two recordings, with many full warps that waste little of what they fetch.
#include "exercises.hpp"
#include "harness/harness.hpp"
#include "harness/rules/activity_facts.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

struct Problem {
    int n;
    float weight = 0.3f;
    BufferOf<const float> from = input<float>("from", n);
    BufferOf<const float> to = input<float>("to", n);
    BufferOf<float> out = output<float>("out", n);

    void answer() const { bug_slow(from.device(), to.device(), weight, out.device(), n); }
    std::vector<float> expected() const { return reference::faded(from.host(), to.host(), weight); }
    void verify(const std::vector<float>& right) const { expect_close(out, right, roundings(4, 200)); }
};

// A warp of one thread is perfectly coalesced, and no faster for it.
void warps_are_full(const Observation& run) {
    if (!run.optimised) return;
    const AccessTotal loads = total_of(*run.optimised, {.direction = warpbook::simulator::Direction::load});
    if (loads.lanes >= 24 * loads.requests) return;
    rule::broken({"rule/partial-warps", "The warps are not full"},
                 text("The result is right, but on average only ", loads.lanes / loads.requests,
                      " of a warp's 32 threads take part in a load. Use blocks of whole warps."),
                 loads.busiest_line());
}

}  // namespace

TEST_CASE("fades recordings of every length") {
    for (const int n : awkward_lengths({.least = 1})) {
        const Problem problem{n};
        problem.answer();
        problem.verify(problem.expected());
    }
}

TEST_CASE("uses memory well") {
    for (const int n : each("n", {100'003})) {
        const Problem problem{n, 0.85f};
        const auto run = observe([&] { problem.answer(); });
        problem.verify(problem.expected());
        rule::written_by_kernel(run, problem.out);
        rule::work_is_shared(run, problem.out, 512);
        rule::coalesced(run, 2.1);
        warps_are_full(run);
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const auto from = huge_buffer<float>("from", n);
        const auto to = huge_buffer<float>("to", n);
        const auto out = huge_output<float>("out", n);
        bug_slow(from.device(), to.device(), 0.25f, out.device(), n);
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(3 * sizeof(float))) {
        const Problem problem{n};
        const Benchmark bench({.bytes = 3.0 * sizeof(float) * n, .flops = 3.0 * n});
        const auto expected = bench.cpu([&] { return problem.expected(); });
        bench.kernel([&] { problem.answer(); }, [&] { problem.verify(expected); });
        bench.device_copy();
    }
}
