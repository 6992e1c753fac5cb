// What orders the accesses of one block's threads: program order, barriers and __syncwarp.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "simulator/machine/events.hpp"

namespace warpbook::simulator::detectors {

// Counts the launch's accesses and fences. An event at time t comes after every access before t.
using Time = std::uint32_t;

struct Moment {
    machine::Thread thread{};
    Time time = 0;

    std::uint32_t warp() const { return thread.number / machine::warp_size; }
    int lane() const { return static_cast<int>(thread.number % machine::warp_size); }
};

// For each warp of a block, the time before which its accesses are ordered.
using WarpClock = std::array<Time, machine::warp_size>;

// A thread at some time, and what it could see of its own block then.
struct View {
    Moment moment{};
    Time barrier = 0;
    Time warp_sync = 0;                        // The last among any of its warp's lanes.
    std::shared_ptr<const WarpClock> warps{};  // Null until it passes a barrier for a part of the block.

    // Whether it has synchronised with that thread's warp since.
    bool has_met(const Moment& earlier) const;
    bool sees(const Moment& earlier) const;
};

// One resident block's own synchronisation.
class BlockOrder {
public:
    explicit BlockOrder(Time start = 0) : barrier_(start) {}

    void synchronize_warp(std::uint32_t warp, machine::Mask lanes, machine::Mask live, Time now);
    void arrive(std::uint32_t warp, std::uint32_t barrier, Time now);
    void release(std::uint32_t barrier, machine::Mask warps, Time now);

    // The last one for the whole block.
    Time barrier() const { return barrier_; }
    // Both are threads of this block.
    bool orders(const Moment& earlier, std::uint32_t later) const;
    View view(const Moment& moment) const;

private:
    struct WarpOrder {
        Time whole = 0;
        Time any = 0;
        // [later][earlier], once only some lanes have synchronised.
        std::vector<machine::PerLane<Time>> partial{};
        std::shared_ptr<const WarpClock> others{};
    };

    Time barrier_;
    std::array<WarpOrder, machine::warp_size> warps_{};
    std::map<std::uint32_t, WarpClock> arrivals_;  // What those at each barrier bring along.
};

}  // namespace warpbook::simulator::detectors
