// capture_steps makes a graph and runs nothing; replay launches it, and does no more than that.
#include "exercises.hpp"
#include "harness/callers_stream.hpp"
#include "reference.hpp"
#include "yardsticks.hpp"

using namespace warpbook::harness;

namespace {

struct Problem {
    int n;
    int steps;
    CallersStream stream{};
    BufferOf<float> heat = in_out<float>("heat", n);
    BufferOf<float> flow = workspace<float>("flow", n);

    cudaGraphExec_t capture() const {
        return capture_steps(heat.device(), flow.device(), n, steps, stream.get());
    }

    void expect_only_captured(cudaGraphExec_t executable) const {
        cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
        require(cudaStreamIsCapturing(stream.get(), &status));
        expect(
            status == cudaStreamCaptureStatusNone,
            "`stream` is still being captured after capture_steps has returned. Call cudaStreamEndCapture.");
        expect(heat.result() == heat.host(),
               "capture_steps changed `heat`, so its kernels ran. A launch is captured only if it goes into "
               "`stream`, between cudaStreamBeginCapture and cudaStreamEndCapture.");
        expect(executable != nullptr,
               "capture_steps returned no executable graph. Make one with cudaGraphInstantiate.");
    }

    void verify(int times) const {
        expect_equal(
            heat, reference::heat_after(heat.host(), steps * times),
            {{"This is the heat after one run of the graph.", reference::heat_after(heat.host(), steps)},
             {"This is what you get if the graph holds one step.",
              reference::heat_after(heat.host(), times)}});
    }
};

void destroy(cudaGraphExec_t executable) {
    expect(cudaGraphExecDestroy(executable) == cudaSuccess,
           "The executable graph is the caller's to destroy.");
}

}  // namespace

TEST_CASE("captures the steps, and replays them any number of times") {
    for (const int n : each("n", {2, 257, 769})) {
        for (const int steps : each("steps", {1, 5})) {
            for (const int times : each("times", {1, 3})) {
                const Problem problem{n, steps};
                const cudaGraphExec_t executable = problem.capture();
                problem.expect_only_captured(executable);
                replay(executable, times, problem.stream.get());
                problem.verify(times);
                destroy(executable);
            }
        }
    }
}

TEST_CASE("replays with one launch a run, in the stream that it is given") {
    for (const int n : each("n", {769})) {
        constexpr int times = 3;
        const Problem problem{n, 5};
        const CallersStream other;
        const cudaGraphExec_t executable = problem.capture();
        problem.expect_only_captured(executable);
        const auto replaying = observe([&] { replay(executable, times, other.get()); });
        problem.verify(times);
        destroy(executable);
        rule::replayed_as_graph(replaying, times, 0);
        rule::ordered_in_stream(
            replaying, other.get(),
            "A graph runs in the stream that cudaGraphLaunch is given, not in the one that was captured.");
        rule::no_host_wait(replaying, "The stream already keeps one run after the other.");
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const CallersStream stream;
        const auto heat = huge_output<float>("heat", n);
        const auto flow = huge_buffer<float>("flow", n);
        const cudaGraphExec_t executable = capture_steps(heat.device(), flow.device(), n, 1, stream.get());
        replay(executable, 1, stream.get());
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(2 * sizeof(float), 256, 256)) {
        for (const int steps : each("steps", {500})) {
            // The clock's events are in the default stream, which only a blocking stream follows.
            const Problem problem{n, steps, CallersStream(cudaStreamDefault)};
            const Benchmark bench;
            bench.cpu([&] { return reference::heat_after(problem.heat.host(), steps); });
            if (!bench.on_gpu()) continue;

            const cudaStream_t stream = problem.stream.get();
            const cudaGraphExec_t executable = problem.capture();
            const auto verify = [&] { problem.verify(1); };
            const auto one_by_one = [&] {
                YARDSTICK(separate_launches)(problem.heat.device(), problem.flow.device(), n, steps, stream);
            };
            bench.kernel([&] { replay(executable, 1, stream); }, verify, "your graph");
            bench.yardstick("separate launches", one_by_one, verify);
            destroy(executable);
        }
    }
}
