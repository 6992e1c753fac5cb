// What each kernel of a program would cost on a card, and why. All of it is estimated.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "report/record/finding.hpp"

namespace warpbook::report {

// What can limit a kernel.
enum class Bound : std::uint8_t {
    dram,
    l2,
    l1,
    constant,
    link,
    atomics,
    fp32,
    fp64,
    integer,
    special,
    tensor,
    issue,
    latency,
    blocks,
    launch
};

struct BoundName {
    const char* id;     // As in JSON.
    const char* title;  // Nsight Compute's term, where it has one.
};

// In the order of Bound.
inline constexpr std::array<BoundName, 15> all_bounds{{
    {"memory/dram", "DRAM throughput"},
    {"memory/l2", "L2 cache throughput"},
    {"memory/l1-and-shared", "L1/TEX cache throughput"},
    {"memory/constant", "constant cache"},
    {"memory/link", "the link to the host"},
    {"atomics", "atomic contention"},
    {"compute/fp32", "FMA pipe (FP32)"},
    {"compute/fp64", "FP64 pipe"},
    {"compute/integer", "ALU pipe (integers)"},
    {"compute/special-functions", "XU pipe (special functions)"},
    {"compute/tensor", "tensor pipe"},
    {"compute/issue", "issue slots"},
    {"latency", "latency"},
    {"launch/blocks", "starting blocks"},
    {"launch/overhead", "launch overhead"},
}};

constexpr const BoundName& name_of(Bound bound) {
    return all_bounds.at(static_cast<std::size_t>(bound));
}

struct Advice {
    enum class Topic : std::uint8_t {
        uncoalesced,
        array_of_structs,
        transposed,
        scattered,
        local_memory,
        constant_memory,
        page_faults,
        bank_conflicts,
        repeated_loads,
        register_tiles,
        atomics,
        shared_atomics,
        divergence,
        narrow_loads,
        double_precision,
        slow_arithmetic,
        few_blocks,
        small_blocks,
        occupancy,
        short_launches,
        repeated_copies
    };

    Topic topic = Topic::uncoalesced;
    Position where{};
    std::string text{};  // What it does, and what to do instead.
    double gain = 1;     // How many times as fast it would be, with all the lines of this topic mended.
};

// "chapters/05-memory-spaces/README.md#constant-memory"
std::string lesson_for(Advice::Topic topic);
// One sentence.
std::string gain_text(const Advice& advice);

struct KernelProfile {
    std::string name{};
    Position where{};  // Of a launch.
    std::int64_t launches = 0;
    double estimated_ms = 0;  // Of all of them.

    // The rest is of the longest.
    double longest_ms = 0;
    Bound bound = Bound::launch;
    std::array<double, all_bounds.size()> limit_shares{};  // What each limit alone would take, over its time.
    std::array<unsigned, 3> grid{};
    std::array<unsigned, 3> block{};
    int registers = 0;
    double occupancy = 0;  // Theoretical: the share of a multiprocessor's warps that it can fill.
    double waves = 0;
    double flops = 0;
    double dram_bytes = 0;
    double peak_flops = 0;         // A second, of the pipe that does most of them.
    std::vector<Advice> advice{};  // The costliest first.
};

struct Profile {
    std::string card{};
    double peak_bandwidth = 0;             // Of DRAM, in bytes a second.
    std::vector<KernelProfile> kernels{};  // The costliest first.
    double transfers_ms = 0;               // Between host and device.
    double other_work_ms = 0;              // Libraries' routines, and copies and fills on the device.
};

}  // namespace warpbook::report
