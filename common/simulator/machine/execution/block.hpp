// A resident block: its warps, its shared memory and its barriers.
#pragma once

#include <vector>

#include "simulator/machine/execution/warp.hpp"
#include "simulator/machine/memory/addresses.hpp"

namespace warpbook::simulator::machine {

class Block {
public:
    // Blocks that are resident together have different indices. A later block reuses that of a finished one.
    Block(Launch& launch, Cluster& cluster, std::uint32_t rank, std::uint32_t resident_index);
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;

    void start(std::uint64_t number);
    // Gives every warp a turn.
    Progress run();

    std::uint64_t number() const { return number_; }
    const Extent& index() const { return index_; }
    std::uint32_t resident_index() const { return resident_index_; }
    Cluster& cluster() const { return cluster_; }
    std::uint32_t rank() const { return rank_; }
    std::span<Warp> warps() { return warps_; }
    std::span<const Warp> warps() const { return warps_; }
    std::span<Region> shared() { return shared_; }
    const Warp& warp(std::uint32_t number) const { return warps_[number]; }
    Region* shared_near(std::uint64_t address) {
        const std::uint32_t slot = addresses::shared_slot(address);
        return slot < shared_count_ ? &shared_[slot] : nullptr;
    }

    // The same for the memory of the whole cluster, with the address at which this block sees the array's
    // start.
    std::pair<Region*, std::uint64_t> shared_in_cluster(std::uint64_t address);
    // The rank of the block that the address belongs to, which may be one that the cluster lacks.
    std::uint32_t rank_at(std::uint32_t address) const;
    // The address of the same place in another block. Nothing if the addresses do not suffice.
    std::optional<std::uint32_t> address_in(std::uint32_t rank, std::uint32_t address) const;

    // Lanes reach a barrier op, whose inputs are the barrier's number and its count of threads.
    void arrive(Warp& warp, const Op& op, Mask lanes, std::uint32_t number);

private:
    struct Barrier {
        std::uint32_t arrived = 0;
        std::uint32_t expected = 0;  // 0 for the whole block.
        std::uint32_t votes = 0;
        Mask waiting_warps = 0;
    };

    void release_all_barriers();
    void compare_barriers();
    void release(std::uint32_t barrier);

    Launch& launch_;
    Cluster& cluster_;
    std::uint32_t rank_;
    std::uint32_t resident_index_;
    std::uint64_t number_ = 0;
    Extent index_{};
    std::vector<Warp> warps_;
    std::vector<Region> shared_;
    std::uint32_t shared_count_ = launch_.program.shared_arrays().size();
    std::array<Barrier, barrier_count> barriers_{};
    std::uint32_t barriers_in_use_ = 0;  // A bit for each.
};

}  // namespace warpbook::simulator::machine
