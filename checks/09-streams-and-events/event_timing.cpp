// event_timing runs its kernel in the caller's stream, and returns the time between two events around it.
#include "exercises.hpp"
#include "harness/callers_stream.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

struct Problem {
    int n;
    BufferOf<float> values = in_out("values", random_values<float>(n, 2, 100));
    CallersStream stream{};

    float answer() const { return event_timing(values.device(), n, stream.get()); }
    void verify() const { expect_equal(values, reference::roots(values.host())); }
};

struct Times {
    float reported = 0;
    float whole_call = 0;
};

Times time_answer(const Problem& problem) {
    Times times;
    cudaEvent_t before = nullptr;
    cudaEvent_t after = nullptr;
    require(cudaEventCreate(&before));
    require(cudaEventCreate(&after));
    require(cudaEventRecord(before, problem.stream.get()));
    require(cudaEventSynchronize(before));
    times.reported = problem.answer();
    wait_for_device();
    require(cudaEventRecord(after, problem.stream.get()));
    require(cudaEventSynchronize(after));
    require(cudaEventElapsedTime(&times.whole_call, before, after));
    require(cudaEventDestroy(before));
    require(cudaEventDestroy(after));
    return times;
}

}  // namespace

TEST_CASE("returns the kernel's time") {
    for (const int n : each("n", {1, 257, 5003})) {
        const Problem problem{n};
        const auto [reported, whole_call] = time_answer(problem);
        problem.verify();
        expect(reported != 0,
               "The kernel ran, but event_timing returned a time of 0. Return what "
               "cudaEventElapsedTime gives for an event before the kernel and one after it.");
        expect(reported > 0,
               "event_timing returned a negative time. cudaEventElapsedTime takes the earlier event first.");
        expect(reported <= 1.01f * whole_call,
               "event_timing returned more time than passed on the GPU during the whole call. Return the "
               "milliseconds that cudaEventElapsedTime gives, as they are. The host's clock cannot time a "
               "kernel alone.");
        // On a GPU a short kernel can be any small part of the call.
        expect(Benchmark().on_gpu() || reported >= 0.05f * whole_call,
               "event_timing returned far less time than the kernel took. Return the milliseconds that "
               "cudaEventElapsedTime gives, as they are, for events on either side of the kernel.");
    }
}

TEST_CASE("measures with events in the kernel's own stream") {
    for (const int n : each("n", {5003})) {
        const Problem problem{n};
        const auto run = observe([&] { problem.answer(); });
        problem.verify();
        rule::written_by_kernel(run, problem.values);
        rule::ordered_in_stream(run, problem.stream.get());
        rule::events_bracket_kernels(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const auto values = huge_output<float>("values", n);
        event_timing(values.device(), n, nullptr);
    }
}
