// wait_event forks into a second stream and joins again, with events, and never makes the host wait.
#include "exercises.hpp"
#include "harness/callers_stream.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

struct Problem {
    int n;
    BufferOf<const float> samples = input<float>("samples", n, pinned);
    BufferOf<float> device_samples = workspace<float>("device_samples", n);
    BufferOf<float> highest = workspace<float>("highest", n);
    BufferOf<float> lowest = workspace<float>("lowest", n);
    BufferOf<float> spread = output<float>("spread", n);
    CallersStream stream{};
    CallersStream side{cudaStreamNonBlocking, "side"};

    void answer() const {
        wait_event(samples.host_pointer(), device_samples.device(), highest.device(), lowest.device(),
                   spread.device(), n, stream.get(), side.get());
    }
    void verify() const { expect_equal(spread, reference::spread(samples.host(), window)); }
};

}  // namespace

TEST_CASE("finds the spread of signals of every length") {
    for (const int n : awkward_lengths({.least = 1})) {
        const Problem problem{n};
        problem.answer();
        problem.verify();
    }
}

TEST_CASE("forks and joins without the host") {
    for (const int n : each("n", {2050})) {
        const Problem problem{n};
        const auto run = observe([&] { problem.answer(); });
        problem.verify();
        rule::written_by_kernel(run, problem.spread);
        rule::no_host_wait(run, "Let one stream wait for the other, with cudaStreamWaitEvent.");
        rule::ordered_in_stream(run, problem.stream.get());
        rule::side_by_side(run, writers_of(problem.highest), writers_of(problem.lowest),
                           "Put one search into each stream, and record the event that `side` waits for "
                           "before you launch either.");
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const CallersStream stream;
        const CallersStream side(cudaStreamNonBlocking, "side");
        const auto samples = huge_input<float>("samples", n, Memory::pinned);
        const auto device_samples = huge_buffer<float>("device_samples", n);
        const auto highest = huge_buffer<float>("highest", n);
        const auto lowest = huge_buffer<float>("lowest", n);
        const auto spread = huge_output<float>("spread", n);
        wait_event(samples.host_pointer(), device_samples.device(), highest.device(), lowest.device(),
                   spread.device(), n, stream.get(), side.get());
    }
}
