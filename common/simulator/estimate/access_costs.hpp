// What each access of a sampled block takes of the caches, and how long its warp waits for it.
#pragma once

#include "simulator/estimate/atomic_queues.hpp"
#include "simulator/estimate/warp_clock.hpp"

namespace warpbook::simulator::estimate {

// What the assembler knows of an access.
struct AccessContext {
    const OpFacts& facts;
    bool address_varies = true;
    bool adds_one = false;
};

class AccessCosts {
public:
    struct Cost {
        double wavefronts = 0;
        Cycles latency{};
        double instructions = 1;  // Less where it is merged with others, or becomes an operand.
    };

    AccessCosts(const report::CardConstants& card, BlockMemory::Room room) : card_(card), room_(room) {}

    void start_block();
    // They add to the tally.
    Cost of(const machine::Access& access, const AccessContext& context, AccessTally& tally);
    Cost of(const machine::LocalAccess& access, AccessTally& tally);

    BlockMemory& memory() { return memory_; }
    AtomicQueues& queues() { return queues_; }

private:
    Cost of_shared(const machine::Access& access, const AccessContext& context, AccessTally& tally) const;
    Cost of_global(const machine::Access& access, const AccessContext& context, AccessTally& tally);
    Cost through_caches(AccessTally& tally, const machine::Warp& warp, const Request& request,
                        LaneAddresses::Passes passes, bool bypasses_l1, int turns = 0);

    const report::CardConstants& card_;
    BlockMemory::Room room_;
    BlockMemory memory_{room_};
    AtomicQueues queues_{card_};
};

}  // namespace warpbook::simulator::estimate
