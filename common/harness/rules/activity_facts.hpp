// Questions that explanations, rules and counters all ask of the simulator's counts.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "simulator/interface/activity.hpp"

namespace warpbook::harness {

// Which accesses to add up. What is left out does not matter.
struct AccessFilter {
    simulator::Space space = simulator::Space::global;
    std::optional<simulator::Direction> direction{};
    std::string_view buffer{};
    int least_bytes_per_lane = 0;
};

struct AccessTotal {
    std::uint64_t requests = 0;
    std::uint64_t lanes = 0;
    std::uint64_t bytes = 0;
    std::uint64_t transactions = 0;
    std::uint64_t ideal_transactions = 0;
    const simulator::AccessCount* busiest = nullptr;        // The instruction that moved the most bytes.
    const simulator::AccessCount* most_wasteful = nullptr;  // The one with the most transactions to spare.

    report::Position busiest_line() const { return busiest ? busiest->where : report::Position{}; }
};

AccessTotal total_of(const simulator::Activity& activity, const AccessFilter& filter);

// Of cuBLAS or another of NVIDIA's libraries, not of the runtime.
bool is_library_function(std::string_view name);
// A call in which such a library computed something.
bool is_library_routine(const simulator::Step& step);
const simulator::Step* last_library_routine(const simulator::Activity& activity);

// Known for library routines, and for kernels in unoptimised code.
bool reads(const simulator::Step& step, std::string_view buffer);
bool writes(const simulator::Step& step, std::string_view buffer);

// The line of a kernel that wrote the most of this buffer, or else of the last library routine that wrote it.
report::Position line_that_wrote(const simulator::Activity* activity, std::string_view buffer);

// The line that copied to the host, if there was just one such copy.
report::Position line_of_only_download(const simulator::Activity* activity);

std::uint64_t bytes_transferred(const simulator::Activity& activity, simulator::CallCount::Transfer transfer);

std::uint64_t over_launches(const simulator::Activity& activity,
                            std::uint64_t simulator::LaunchCount::*counter);

std::uint64_t blocks_of(const simulator::LaunchCount& launch);
std::uint64_t threads_per_block(const simulator::LaunchCount& launch);

// "3 blocks of 256 threads", "2 × 3 blocks of 16 × 16 threads"
std::string shape_of(const simulator::LaunchCount& launch);

}  // namespace warpbook::harness
