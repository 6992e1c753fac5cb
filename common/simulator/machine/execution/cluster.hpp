// Blocks that are resident together, and can reach each other's shared memory. Most launches have clusters of
// one.
#pragma once

#include <deque>

#include "simulator/machine/execution/block.hpp"

namespace warpbook::simulator::machine {

class Cluster {
public:
    Cluster(Launch& launch, std::uint32_t resident_index);
    Cluster(const Cluster&) = delete;
    Cluster& operator=(const Cluster&) = delete;

    void start(std::uint64_t number);
    // Gives every block a turn.
    Progress run();

    std::uint32_t resident_index() const { return resident_index_; }
    // By rank.
    std::deque<Block>& blocks() { return blocks_; }
    const std::deque<Block>& blocks() const { return blocks_; }

    // The cluster's barrier. Threads that have exited count as arrived.
    void arrive(Warp& warp, Mask lanes);
    void release_if_complete();

    // Something has happened that a thread may have been waiting for.
    void note_change() { has_changed_ = true; }

private:
    Progress watch_for_deadlock(Progress progress);

    Launch& launch_;
    std::uint32_t resident_index_;
    std::deque<Block> blocks_;
    Mask unfinished_ = 0;  // A bit for each rank.
    bool has_changed_ = false;
    std::uint32_t idle_rounds_ = 0;
};

}  // namespace warpbook::simulator::machine
