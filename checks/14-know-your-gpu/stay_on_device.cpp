// stay_on_device runs its chain on the GPU, and moves the data once each way.
#include "devices.hpp"
#include "exercises.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

constexpr Placement on_host{.memory = Memory::host};

struct Problem {
    Problem(int n, int steps) : n(n), steps(steps) {}

    void answer() const {
        stay_on_device(samples.host_pointer(), loudness.host_pointer(), first.device(), second.device(), n,
                       steps);
    }

    Tolerance tolerance() const { return roundings(4 * steps + 4); }

    void verify() const {
        const auto after = [&](int count) { return reference::loudness<double>(samples.host(), count); };
        std::vector<double> squares = after(steps - 1);
        for (double& value : squares) value *= value;
        expect_close(
            loudness, after(steps), tolerance(),
            {{"This is what you get without any smoothing. Which buffer did the last step write?", after(0)},
             {"This is what you get from a single step. Each step must read what the one before it wrote, "
              "and the root must be taken in the buffer that the last step wrote.",
              after(1)},
             {"This is one step short. Which buffer did the last step write?", after(steps - 1)},
             {"These are still squares, from before the last step. Which buffer did the last step write?",
              squares}});
    }

    int n;
    int steps;
    BufferOf<const float> samples = input<float>("samples", n, on_host);
    BufferOf<float> loudness = output<float>("loudness", n, on_host);
    BufferOf<float> first = workspace<float>("first", n);
    BufferOf<float> second = workspace<float>("second", n);
};

}  // namespace

TEST_CASE("finds the loudness for odd and even numbers of steps") {
    for (const int n : each("n", {1, 2, 33, 257, 1031})) {
        for (const int steps : each("steps", {1, 2, 5})) {
            const Problem problem(n, steps);
            problem.answer();
            problem.verify();
        }
    }
}

TEST_CASE("copies once each way") {
    for (const int n : each("n", {5003})) {
        for (const int steps : each("steps", {4})) {
            const Problem problem(n, steps);
            const auto run = observe([&] { problem.answer(); });
            problem.verify();
            rule::written_by_kernel(run, problem.loudness);
            rule::transfers_at_most(
                run, n * sizeof(float), n * sizeof(float),
                "Leave each step's output on the device, where the next step can read it.");
        }
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const auto samples = huge_input<float>("samples", n, Memory::host);
        const auto loudness = huge_output<float>("loudness", n, Memory::host);
        const auto first = huge_buffer<float>("first", n);
        const auto second = huge_buffer<float>("second", n);
        stay_on_device(samples.host_pointer(), loudness.host_pointer(), first.device(), second.device(), n,
                       1);
    }
}

// On a GPU, from sizes at which the CPU wins to sizes at which it loses.
TEST_CASE("is timed") {
    constexpr int steps = 16;
    for (const int power : {8, 11, 14, 17, 20, 23}) {
        if (warpbook_probe && power != 20) continue;
        for (const int n : timed_length(2 * sizeof(float), 1 << power)) {
            const Problem problem(n, steps);
            const Benchmark bench;
            const auto expected =
                bench.cpu([&] { return reference::loudness<float>(problem.samples.host(), steps); });
            bench.kernel([&] { problem.answer(); },
                         [&] { expect_close(problem.loudness, expected, problem.tolerance()); },
                         "GPU with transfers");
        }
    }
}
