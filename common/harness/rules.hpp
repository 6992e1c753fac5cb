// Rules make the technique count. They rest on what the simulator counted, never on the source text, and do
// nothing on a GPU. A broken rule is reported only once every case has given the right result.
//
// Apply them to a case large enough to tell a technique from its absence. `advice` is added to the verdict.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "harness/buffers.hpp"
#include "harness/session/work.hpp"
#include "report/record/finding.hpp"
#include "simulator/interface/activity.hpp"

namespace warpbook::harness {

// What the answer did. Each is set in one run only, and neither on a GPU.
struct Observation {
    std::optional<simulator::Activity> optimised{};
    std::optional<simulator::Activity> unoptimised{};  // Every branch of the source is still a branch.
};

// const auto run = observe([&] { transpose(in.device(), out.device(), width, height); });
Observation observe(Work answer);

namespace rule {

// Kernels produced the output, directly or in a buffer that was then copied.
void written_by_kernel(const Observation& run, const Buffer& output, std::string_view advice = {});

// No thread wrote (or, given an input, read) more than 1 / `threads` of the buffer's size. Launches add up.
void work_is_shared(const Observation& run, const Buffer& buffer, int threads = 8,
                    std::string_view advice = {});

// At most this many bytes were copied from host to device, and from device to host.
void transfers_at_most(const Observation& run, std::uint64_t to_device, std::uint64_t to_host,
                       std::string_view advice = {});

// On average each element was loaded from global memory at most `times` times.
void read_about_once(const Observation& run, const Buffer& input, double times = 1.5,
                     std::string_view advice = {});

// Global loads, and global stores, touched at most `slack` times the sectors that their bytes need.
void coalesced(const Observation& run, double slack = 1.75, std::string_view advice = {});

// Shared loads, and shared stores, took at most `slack` times the passes that their bytes need.
void no_bank_conflicts(const Observation& run, double slack = 1.1, std::string_view advice = {});

// Most of the bytes that came from global memory were loaded `bytes` or more at a time.
void wide_loads(const Observation& run, int bytes = 16, std::string_view advice = {});

// Kernels stored little more than so many bytes in global memory, so no intermediate result went there.
void stores_only(const Observation& run, std::size_t bytes, std::string_view advice = {});

// For a matrix product of so many multiply-adds: at most 2 bytes for each came from global memory; the tensor
// cores made at least half of them.
void shares_tiles(const Observation& run, double multiply_adds, std::string_view advice = {});
void uses_tensor_cores(const Observation& run, double multiply_adds, std::string_view advice = {});

void reads_constant_memory(const Observation& run, std::string_view advice = {});
void no_local_memory(const Observation& run, std::string_view advice = {});

// Threads made at most this many atomic operations on global memory.
void few_atomics(const Observation& run, std::uint64_t at_most, std::string_view advice = {});

// On average a warp split at a branch at most this many times.
void few_divergent_branches(const Observation& run, double per_warp, std::string_view advice = {});

// At least a quarter of the buffer's size was stored in shared memory, and as much was loaded from there.
void passes_through_shared_memory(const Observation& run, const Buffer& buffer, std::string_view advice = {});

void uses_shared_memory(const Observation& run, std::string_view advice = {});
void uses_shuffles(const Observation& run, std::string_view advice = {});
void uses_shared_memory_or_shuffles(const Observation& run, std::string_view advice = {});

// A runtime function whose name starts with `function` was called, or never was.
void calls(const Observation& run, std::string_view function, std::string_view advice = {});
void never_calls(const Observation& run, std::string_view function, std::string_view advice = {});

// For a rule of the check's own, worked out from the Observation: broken({"rule/my-cause", "My title"}, ...).
void broken(const report::Title& title, std::string_view message, const report::Position& where = {});

// The same, with the cause "rule/other".
inline void broken(const std::convertible_to<std::string_view> auto& title, std::string_view message,
                   const report::Position& where = {}) {
    broken(report::Title{.words = std::string(title)}, message, where);
}

}  // namespace rule

// Figures to show after a pass: those of the usual ones that say something about this run, or one's own.
void show_counters(const Observation& run);
void show_counter(std::string_view label, double value);

}  // namespace warpbook::harness
