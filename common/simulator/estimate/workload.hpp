// What a launch asks of a GPU, as a sample of its blocks shows. All amounts are for the whole grid.
#pragma once

#include <optional>
#include <vector>

#include "simulator/estimate/demand.hpp"
#include "simulator/machine/decoding/program.hpp"

namespace warpbook::simulator::estimate {

// How a launch fills the GPU.
struct Occupancy {
    double blocks = 1;
    int threads_per_block = 1;
    int registers = 0;
    std::uint64_t shared_bytes = 0;
    int resident_blocks = 1;  // That fit on a multiprocessor.
    bool has_rows = false;    // The grid or the block has more than one dimension.

    int warps_per_block() const { return (threads_per_block + machine::warp_size - 1) / machine::warp_size; }
};

// A span of time in cycles: if the L2 cache holds all the kernel's data, and if it starts with none.
struct Cycles {
    double warm = 0;
    double cold = 0;

    friend Cycles operator+(Cycles one, Cycles other) {
        return {one.warm + other.warm, one.cold + other.cold};
    }
    friend Cycles operator+(Cycles one, double more) { return {one.warm + more, one.cold + more}; }
    friend Cycles operator-(Cycles one, Cycles other) {
        return {one.warm - other.warm, one.cold - other.cold};
    }
    friend Cycles operator*(Cycles one, double factor) { return {one.warm * factor, one.cold * factor}; }
    friend Cycles later(Cycles one, Cycles other) {
        return {std::max(one.warm, other.warm), std::max(one.cold, other.cold)};
    }
    double at(double coldness) const { return warm + coldness * (cold - warm); }
};

// What one instruction does to one buffer. Its traffic with DRAM is as if the L2 cache kept nothing for long.
struct AccessWork {
    const machine::Region* buffer = nullptr;  // Null for shared and local memory.
    Space space = Space::global;
    Direction direction = Direction::load;
    int bytes_per_lane = 0;
    Demand demand{};
    Demand excess{};  // The part that it would not ask for if its lanes' bytes lay side by side.

    double requests = 0;
    double requested_bytes = 0;
    double distinct_bytes = 0;  // Those that it was the first in its block to touch.
    // Sectors, wavefronts or distinct constants, and the fewest that would do.
    double transactions = 0;
    double ideal_transactions = 0;
    std::optional<std::int64_t> stride{};  // From lane to lane in its worst request, if that has one.

    AccessWork scaled(double factor) const {
        return {buffer,
                space,
                direction,
                bytes_per_lane,
                demand * factor,
                excess * factor,
                requests * factor,
                requested_bytes * factor,
                distinct_bytes * factor,
                transactions * factor,
                ideal_transactions * factor,
                stride};
    }
};

// One instruction, reached through one chain of calls.
struct SiteWork {
    machine::Site site = 0;
    Demand demand{};  // Apart from that of its accesses, and without its stalls.
    Cycles stalls{};
    Cycles memory_stalls{};  // Those of them that wait for global memory.
    double executions = 0;
    double idle_executions = 0;  // Those that would go if the lanes at work filled whole warps.
    bool is_division = false;
    bool converts_doubles = false;
    std::vector<AccessWork> accesses{};

    // Without its accesses.
    SiteWork scaled(double factor) const {
        return {site,
                demand * factor,
                stalls * factor,
                memory_stalls * factor,
                executions * factor,
                idle_executions * factor,
                is_division,
                converts_doubles};
    }
};

struct BufferWork {
    const machine::Region* buffer = nullptr;
    Demand dram{};         // Of all its accesses.
    double footprint = 0;  // In bytes.
    // The shares of `dram` that touch bytes for the first time, and again after a pass through the rest.
    double first_share = 1;
    double repeat_share = 0;
    bool is_written = false;
};

struct Workload {
    const machine::Program* program = nullptr;
    Occupancy occupancy{};
    std::vector<SiteWork> sites{};
    std::vector<BufferWork> buffers{};
    Demand demand{};  // Of all the sites and their accesses, apart from DRAM and stalls.
    Cycles stalls{};
    Cycles mean_block{};  // From its start to its end, if it had a multiprocessor to itself.
    Cycles longest_block{};
    bool is_complete = true;  // If not, a sampled block was too long to run to its end.
};

}  // namespace warpbook::simulator::estimate
