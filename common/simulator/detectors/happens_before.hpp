// What orders the accesses of a launch's threads: program order, barriers, __syncwarp, and hand-offs, in
// which one thread fences and then sets a flag that another reads.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "simulator/machine/events.hpp"

namespace warpbook::simulator::detectors {

// Counts the launch's accesses. An event at time t comes after every access before t.
using Time = std::uint32_t;

struct Moment {
    machine::Thread thread{};
    Time time = 0;
};

// One resident block's own synchronisation.
class BlockOrder {
public:
    explicit BlockOrder(Time start = 0) : barrier(start) {}

    void synchronize_warp(std::uint32_t warp, machine::Mask lanes, machine::Mask live, Time now);
    // Both are threads of this block.
    bool orders(const Moment& earlier, std::uint32_t later) const;
    Time last_warp_sync(std::uint32_t warp) const { return warps_[warp].any; }

    Time barrier;
    // The last fence by any of the block's threads. It counts for all of them, which is lenient, and allows
    // the common "everybody fences, then a barrier, then one thread sets the flag".
    Time block_fence = 0;
    Time device_fence = 0;

private:
    struct WarpOrder {
        Time whole = 0;
        Time any = 0;
        // [later][earlier], once only some lanes have synchronised.
        std::vector<machine::PerLane<Time>> partial{};
    };

    std::array<WarpOrder, machine::warp_size> warps_{};
};

class Handoffs {
public:
    // An address, and for shared memory the block that it belongs to.
    using Flag = std::pair<std::uint64_t, std::uint64_t>;

    bool empty() const { return logs_.empty(); }
    void release(Flag flag, const Moment& moment, const BlockOrder& block);
    // Returns whether the thread learnt anything new.
    bool acquire(Flag flag, const Moment& moment);
    bool orders(const Moment& earlier, const Moment& later, const BlockOrder& later_block) const;

private:
    // A thread at some time, and what it could see of its own block then.
    struct View {
        Moment moment{};
        Time barrier = 0;
        Time warp_sync = 0;

        bool sees(const Moment& earlier) const;
    };
    struct Release {
        View view{};
        Time block_fence = 0;
        Time device_fence = 0;
    };
    // Whoever reads a flag learns of all its releases so far, so acquiring costs no copying.
    struct Log {
        std::vector<Release> releases{};
        std::unordered_map<std::uint64_t, std::vector<std::size_t>> by_block{};

        bool publishes(const Moment& earlier, std::size_t length, std::uint64_t reading_block) const;
    };
    struct Acquisition {
        Moment moment{};
        const Log* log = nullptr;
        std::size_t length = 0;
    };

    static View view_of(const Moment& moment, const BlockOrder& block);

    std::map<Flag, Log> logs_;
    std::unordered_map<std::uint64_t, std::vector<Acquisition>> acquisitions_;                  // By block.
    std::map<std::tuple<const Log*, std::uint64_t, std::uint32_t>, std::size_t> lengths_seen_;  // By thread.
};

}  // namespace warpbook::simulator::detectors
