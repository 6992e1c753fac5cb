// multi_gpu gives every device a fair part, lets them work at the same time, and waits for them all.
#include "devices.hpp"
#include "exercises.hpp"
#include "harness/rules/step_order.hpp"
#include "harness/session/session.hpp"
#include "reference.hpp"

using namespace warpbook::harness;
namespace simulator = warpbook::simulator;

namespace {

constexpr Placement pinned{.memory = Memory::pinned};

struct Problem {
    Problem(int n, int rounds) : n(n), rounds(rounds) {}

    void answer() const { multi_gpu(keys.host_pointer(), hashes.host_pointer(), n, rounds); }
    std::vector<unsigned> expected() const { return reference::hashes(keys.host(), rounds); }

    int n;
    int rounds;
    BufferOf<const unsigned> keys = input<unsigned>("keys", n, pinned);
    BufferOf<unsigned> hashes = output<unsigned>("hashes", n, pinned);
};

// The devices may differ, so half an equal share is enough.
void parts_are_fair(const simulator::Activity& activity, int n) {
    const int count = device_count();
    for (int device = 0; device < count; ++device) {
        simulator::Activity own = activity;
        std::erase_if(own.launches,
                      [&](const simulator::LaunchCount& launch) { return launch.device != device; });
        const std::uint64_t written =
            total_of(own, {.direction = simulator::Direction::store}).bytes / sizeof(unsigned);
        if (2 * written * count >= static_cast<std::uint64_t>(n)) continue;
        return rule::broken(
            {"rule/gpu-left-out", "A GPU is left out"},
            text("The result is right, but kernels on device ", device, " wrote ", written, " of the ", n,
                 " hashes. This machine has ", count,
                 " devices: call cudaSetDevice for each, and give it its part."),
            activity.launches.empty() ? warpbook::report::Position{} : activity.launches.front().where);
    }
}

bool is_kernel(const Step& step) {
    return step.kind == Step::Kind::kernel;
}

// The last device to begin must not have been held up until another had finished.
void devices_work_at_once(std::vector<Step> steps) {
    const auto first = std::ranges::find_if(steps, is_kernel);
    if (first == steps.end()) return;
    const int early = first->device;
    const auto is_early = [&](const Step& step) { return is_kernel(step) && step.device == early; };
    const auto is_late = [&](const Step& step) { return is_kernel(step) && step.device != early; };
    const auto late = std::ranges::find_if(steps, is_late);
    if (late == steps.end() || std::any_of(late, steps.end(), is_early)) return;

    // A host thread is held up by its own waits alone.
    const Step launch = std::move(*late);
    steps.erase(late, steps.end());
    std::erase_if(steps, [&](const Step& step) {
        return step.kind == Step::Kind::host_wait && step.host_thread != launch.host_thread;
    });
    const StepOrder order(steps);
    const auto last = std::find_if(steps.rbegin(), steps.rend(), is_early);
    const std::vector<bool> after = order.with_later(order.only(steps.rend() - last - 1));
    for (std::size_t index = 0; index < steps.size(); ++index) {
        if (!after[index] || steps[index].kind != Step::Kind::host_wait) continue;
        return rule::broken(
            {"rule/gpus-not-concurrent", "The GPUs take turns"},
            text("The result is right, but ", steps[index].what, " makes the host wait here until device ",
                 early, " is done, and only then does device ", launch.device,
                 " get its kernel. That is no quicker than one GPU. Start them all in one loop, and wait for "
                 "them in another."),
            steps[index].where);
    }
}

}  // namespace

TEST_CASE("scrambles arrays of every length, and waits for every device") {
    if (device_count() == 1) {
        Session::current().send(warpbook::report::Remark{
            .text = "This machine has one GPU, so multi_gpu ran on that one. The sharing of the work was "
                    "checked in the simulator, which has two."});
    }
    for (const int n : awkward_lengths({.least = 1})) {
        const Problem problem(n, 3);
        problem.answer();
        expect_ready(problem.hashes);
        expect_equal(problem.hashes, problem.expected());
        require(cudaSetDevice(0));
    }
}

TEST_CASE("keeps every device busy, whichever is current") {
    for (const int device : each_device()) {
        const OnDevice on(device);
        const Problem problem(5003, 3);
        const auto run = observe([&] { problem.answer(); });
        expect_ready(problem.hashes);
        on.expect_still_current();
        expect_equal(problem.hashes, problem.expected());
        if (!run.optimised) continue;
        parts_are_fair(*run.optimised, problem.n);
        const std::size_t bytes = problem.n * sizeof(unsigned);
        rule::transfers_at_most(run, bytes, bytes, "Each device needs only its own part.");
        devices_work_at_once(run.optimised->steps);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const auto keys = huge_input<unsigned>("keys", n, Memory::pinned);
        const auto hashes = huge_output<unsigned>("hashes", n, Memory::pinned);
        multi_gpu(keys.host_pointer(), hashes.host_pointer(), n, 1);
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(sizeof(unsigned), 1 << 23, 1 << 18)) {
        const Problem problem(n, 100);
        const Benchmark bench;
        const auto expected = bench.cpu([&] { return problem.expected(); });
        const int count = device_count();
        bench.kernel([&] { problem.answer(); }, [&] { expect_equal(problem.hashes, expected); },
                     text("on ", count, count == 1 ? " GPU" : " GPUs", ", with transfers"));
    }
}
