// A resident block: its warps, its shared memory and its barriers.
#pragma once

#include <vector>

#include "simulator/machine/execution/warp.hpp"

namespace warpbook::simulator::machine {

class Block {
public:
    // Blocks that are resident together have different indices. A later block reuses that of a finished one.
    Block(Launch& launch, std::uint32_t resident_index);
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;

    void start(std::uint64_t number);
    // Gives every warp a turn.
    Progress run();

    std::uint64_t number() const { return number_; }
    std::uint32_t resident_index() const { return resident_index_; }
    std::span<Warp> warps() { return warps_; }
    const Warp& warp(std::uint32_t number) const { return warps_[number]; }
    Region* shared_near(std::uint64_t address);

    // Lanes reach a barrier op, whose operands are in the exchange rows.
    void arrive(Warp& warp, const Op& op, Mask lanes);

private:
    struct Barrier {
        std::uint32_t arrived = 0;
        std::uint32_t expected = 0;  // 0 for the whole block.
        std::uint32_t votes = 0;
        Mask waiting_warps = 0;
    };

    void release_all_barriers();
    void release(std::uint32_t barrier);

    Launch& launch_;
    std::uint32_t resident_index_;
    std::uint64_t number_ = 0;
    std::vector<Warp> warps_;
    std::vector<Waiting> waiting_;  // Kept, so that a barrier allocates nothing.
    std::vector<Region> shared_;
    std::array<Barrier, barrier_count> barriers_{};
};

}  // namespace warpbook::simulator::machine
