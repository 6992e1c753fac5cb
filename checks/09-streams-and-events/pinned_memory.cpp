// pinned_memory counts on the GPU, with asynchronous copies of pinned memory and one wait at the end.
#include <cstring>

#include "exercises.hpp"
#include "harness/callers_stream.hpp"
#include "harness/rules/activity_facts.hpp"
#include "reference.hpp"

using namespace warpbook::harness;
namespace simulator = warpbook::simulator;

namespace {

class Problem {
public:
    explicit Problem(int n, unsigned stream_flags = cudaStreamNonBlocking)
        : stream(stream_flags), recording(create_recording(n)) {
        expect(recording.n == n, text("create_recording must set the Recording's n to ", n, "."));
        expect(recording.samples != nullptr, "create_recording left `samples` null. Allocate it.");
    }
    Problem(const Problem&) = delete;
    Problem& operator=(const Problem&) = delete;
    ~Problem() { destroy_recording(recording); }

    std::size_t bytes() const { return recording.n * sizeof(float); }
    void fill(const std::vector<float>& samples) const {
        std::memcpy(recording.samples, samples.data(), bytes());
    }
    int answer(float limit) const { return pinned_memory(recording, limit, stream.get()); }

    const CallersStream stream;
    const Recording recording;
};

void counts_on_the_device(const Observation& run, std::size_t bytes) {
    if (!run.optimised) return;
    if (total_of(*run.optimised, {.direction = simulator::Direction::load}).bytes < bytes) {
        rule::broken(
            {"rule/not-on-gpu", "The work was not done on the GPU"},
            "The result is right, but no kernel read all the samples. Let clipped_kernel count them.");
    } else if (bytes_transferred(*run.optimised, simulator::CallCount::Transfer::to_device) < bytes) {
        rule::broken({"rule/samples-not-copied", "The samples are not copied"},
                     "The result is right, but this exercise is about copies from pinned memory. Allocate "
                     "`samples` with cudaMallocHost, and copy them to device_samples with cudaMemcpyAsync.");
    }
}

}  // namespace

TEST_CASE("counts recordings of every length, again and again") {
    for (const int n : awkward_lengths({.least = 1})) {
        const Problem problem(n);
        int before = 0;
        for (const float limit : each("limit", {0.125f, 0.75f})) {
            auto samples = random_values<float>(n, -1, 1);
            if (n > 2) samples[n / 2] = limit;  // Loud, but not too loud.
            problem.fill(samples);
            const int expected = reference::clipped(samples, limit);
            expect_equal("the count", problem.answer(limit), expected,
                         {{"That is this count plus the one before: device_clipped was not set to 0.",
                           before + expected}});
            before = expected;
        }
    }
}

TEST_CASE("copies from pinned memory, in the stream, and waits once") {
    for (const int n : each("n", {5003})) {
        const Problem problem(n);
        const auto samples = random_values<float>(n, -1, 1);
        problem.fill(samples);
        int count = 0;
        const auto run = observe([&] { count = problem.answer(0.5f); });
        expect_equal("the count", count, reference::clipped(samples, 0.5f));
        counts_on_the_device(run, problem.bytes());
        rule::asynchronous_pinned_transfers(run);
        rule::ordered_in_stream(run, problem.stream.get());
        rule::host_waits_only_at_end(run);
        rule::no_device_wide_wait(run, "Wait for `stream` alone, with cudaStreamSynchronize.");
        for (const char* allocation : {"cudaMalloc", "cudaHostAlloc", "cudaHostRegister"}) {
            rule::never_calls(run, allocation,
                              "It takes longer than the copy. Do it once, in create_recording.");
        }
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const int n : huge_lengths()) {
        const CallersStream stream;
        const Recording recording = create_recording(n);
        require_reach(Reach::reads_all, "samples", recording.samples, n, sizeof(float), sizeof(float));
        pinned_memory(recording, 1, stream.get());
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(sizeof(float))) {
        constexpr float limit = 0.999f;
        const auto samples = random_values<float>(n, -1, 1);
        const Benchmark bench({.bytes = 1.0 * sizeof(float) * n});
        const int expected = bench.cpu([&] { return reference::clipped(samples, limit); });
        if (!bench.on_gpu()) continue;

        const Problem problem(n, cudaStreamDefault);
        problem.fill(samples);
        int count = 0;
        bench.kernel([&] { count = problem.answer(limit); },
                     [&] { expect_equal("the count", count, expected); }, "copy and count");
        const auto upload = [&](const float* from) {
            require(cudaMemcpyAsync(problem.recording.device_samples, from, problem.bytes(),
                                    cudaMemcpyHostToDevice, problem.stream.get()));
        };
        bench.yardstick("a bare pinned copy", [&] { upload(problem.recording.samples); });
        bench.yardstick("a bare pageable copy", [&] { upload(samples.data()); });
    }
}
