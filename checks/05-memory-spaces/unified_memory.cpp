#include <algorithm>
#include <cstdint>
#include <string_view>

#include "exercises.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

constexpr float gain = -1.5f;

std::uint64_t bytes_in_calls(const warpbook::simulator::Activity& activity, std::string_view function) {
    std::uint64_t bytes = 0;
    for (const auto& call : activity.calls) {
        if (call.function.starts_with(function)) bytes += call.bytes;
    }
    return bytes;
}

bool is_managed(const void* pointer) {
    cudaPointerAttributes attributes{};
    return cudaPointerGetAttributes(&attributes, pointer) == cudaSuccess &&
           attributes.type == cudaMemoryTypeManaged;
}

}  // namespace

TEST_CASE("allocates managed memory") {
    for (const int n : each("n", {1, 1000})) {
        float* samples = nullptr;
        const auto run = observe([&] { samples = allocate_samples(n); });
        expect(samples != nullptr, "allocate_samples returned a null pointer.");
        expect(is_managed(samples),
               "The memory from allocate_samples is not managed. Only memory from cudaMallocManaged moves "
               "between the host and the device by itself.");
        if (run.unoptimised) {
            const std::uint64_t bytes = bytes_in_calls(*run.unoptimised, "cudaMallocManaged");
            expect(bytes >= n * sizeof(float),
                   text("allocate_samples asked for too few bytes: ", bytes, ", where n floats take ",
                        n * sizeof(float), ". The size is in bytes, not in elements."));
        }
        expect(cudaFree(samples) == cudaSuccess, "cudaFree refused the pointer from allocate_samples.");
    }
}

TEST_CASE("amplifies the samples and finds their peak") {
    for (const int n : awkward_lengths({.least = 1})) {
        const auto samples = in_out<float>("samples", n, {.memory = Memory::managed});
        const float peak = unified_memory(samples.device(), n, gain);
        expect_ready(samples);
        const auto expected = reference::amplify(samples.host(), gain);
        expect_equal(samples, expected);
        expect_equal("the peak", peak, reference::peak(expected));
    }
}

TEST_CASE("sends the samples ahead, and copies nothing") {
    for (const int n : each("n", {4096})) {
        const auto samples = in_out<float>("samples", n, {.memory = Memory::managed});
        const auto run = observe([&] { unified_memory(samples.device(), n, gain); });
        rule::written_by_kernel(run, samples);
        rule::work_is_shared(run, samples);
        rule::never_calls(run, "cudaMemcpy", "The kernel and the host can both use `samples` as it is.");
        rule::calls(run, "cudaMemPrefetchAsync",
                    "Call prefetch_to_device before the launch, or the kernel has to fetch the pages one "
                    "fault at a time.");
        if (run.optimised) {
            const std::uint64_t bytes = bytes_in_calls(*run.optimised, "cudaMemPrefetchAsync");
            if (bytes < n * sizeof(float)) {
                rule::broken({"rule/only-part-prefetched", "Only a part is prefetched"},
                             text("The result is right, but the samples take ", n * sizeof(float),
                                  " bytes, and only ", bytes, " were prefetched."));
            }
        }
    }
}

TEST_CASE("copes with the largest sizes") {
    // The host reads every sample, which would take seconds at the very largest.
    for (const int n : huge_lengths({.most = 1 << 26})) {
        const auto samples = huge_output<float>("samples", n, Memory::managed);
        unified_memory(samples.device(), n, gain);
    }
}
