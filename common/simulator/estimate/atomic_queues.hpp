// Atomics on global memory wait for each other in the L2 cache. This finds the longest queue.
#pragma once

#include <unordered_map>

#include "report/record/card_constants.hpp"
#include "simulator/estimate/block_memory.hpp"

namespace warpbook::simulator::estimate {

class AtomicQueues {
public:
    explicit AtomicQueues(const report::CardConstants& card) : card_(card) {}

    void start_block() { ++blocks_; }
    void clear() {
        queues_.clear();
        blocks_ = 0;
    }
    // Returns the turns that it takes: one for each sector, and again for each lane that repeats an address.
    int add(AccessTally& tally, const LaneAddresses& lanes, bool is_real);
    bool is_used() const { return !queues_.empty(); }
    // Adds the time of the longest to its access, as that of all the sampled blocks. `at_once` of the grid's
    // blocks run side by side.
    void charge(double blocks, double at_once) const;

private:
    struct Queue {
        double nanoseconds = 0;
        int blocks = 0;  // That joined it.
        int last_block = 0;
        AccessTally* tally = nullptr;
    };

    void join(std::uint64_t address, int unit, double nanoseconds, AccessTally& tally);

    const report::CardConstants& card_;
    std::unordered_map<std::uint64_t, Queue> queues_;  // By address; the lowest bit is set for a sector's.
    int blocks_ = 0;
};

}  // namespace warpbook::simulator::estimate
