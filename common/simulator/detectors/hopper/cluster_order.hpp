// What each thread of a cluster knows to have happened.
#pragma once

#include <map>
#include <vector>

#include "simulator/detectors/hopper/clock.hpp"
#include "simulator/machine/execution/cluster.hpp"

namespace warpbook::simulator::detectors {

class ClusterOrder {
public:
    explicit ClusterOrder(const machine::Cluster& cluster);

    // The epoch that those lanes' own accesses belong to.
    Epoch now(const machine::Warp& warp, machine::Mask lanes) const;
    // The epoch with whose end the engine's access is over.
    Epoch end_of(const machine::EngineAccess& access);
    // The epoch with whose end a bulk store that the lane starts now has written global memory.
    Epoch end_of_store(const machine::Warp& warp, int lane);
    // For an agent that is an mbarrier: which, and how many of its phases have ended since that epoch began.
    std::optional<std::pair<machine::SharedPlace, std::uint32_t>> phases_since(Epoch epoch) const;
    bool is_committed(Epoch epoch) const;

    // Whether each of those lanes knows that the epoch is over.
    bool knows(const machine::Warp& warp, machine::Mask lanes, Epoch epoch) const;
    bool is_known_in(const machine::Warp& warp, Epoch epoch) const;
    // Whether a proxy fence lies between the epoch and those lanes' present.
    bool is_fenced(const machine::Warp& warp, machine::Mask lanes, Epoch epoch) const;
    bool has_heard_from(const machine::Warp& warp, const machine::Block& block) const;

    void synchronize(const machine::Warp& warp, machine::Mask lanes);
    void fence_proxy(const machine::Warp& warp, machine::Mask lanes);
    void arrive(const machine::Warp& warp, std::uint32_t barrier);
    void release(const machine::Block& block, std::uint32_t barrier, machine::Mask warps);
    void arrive_in_cluster(const machine::Warp& warp) {
        publish(warp, machine::all_lanes, cluster_barrier_.gathered);
    }
    void release_cluster() { cluster_barrier_.published.include(cluster_barrier_.gathered); }
    void note(const machine::BarrierStep& step);
    void note(const machine::Poll& poll);
    void commit(const machine::Warp& warp, machine::Mask lanes, machine::Engine engine);
    void await(const machine::Warp& warp, machine::Mask lanes, machine::Engine engine,
               machine::GroupWait wait);
    // Any atomic or volatile access may be a flag, and is taken to pass on all that any other has.
    void use_flag(const machine::Warp& warp, machine::Mask lanes, bool writes, bool reads);

private:
    struct WarpState {
        std::uint32_t step = 0;  // Its lanes' agents count the same steps.
        LaneKnowledge known{};
        machine::PerLane<std::uint32_t> lane_agents{};  // 0 until the lane has acted without its warp.
    };
    struct Sequence {
        std::uint32_t agent = 0;
        std::uint32_t writing_agent = 0;  // For groups of copies, which end their reads before their writes.
        std::uint32_t ended = 0;          // Phases, or groups that were committed.
        Knowledge gathered{};
        Knowledge published{};
    };

    std::uint32_t agent_of(const machine::Warp& warp) const {
        return warp.block.rank() * warps_per_block_ + warp.number();
    }
    bool is_over(const Clock& clock, Epoch epoch) const;
    bool is_over_for(const machine::Warp& warp, machine::Mask lanes, Clock Knowledge::*clock,
                     Epoch epoch) const;
    // Enters all that those lanes have done so far.
    void enter_past(const machine::Warp& warp, machine::Mask lanes, Clock& clock);
    void publish(const machine::Warp& warp, machine::Mask lanes, Knowledge& to);
    void learn(const machine::Warp& warp, machine::Mask lanes, const Knowledge& news);
    template <class Key>
    Sequence& sequence(std::map<Key, Sequence>& all, const Key& key) {
        const auto [found, added] = all.try_emplace(key, Sequence{agents_, agents_ + 1});
        agents_ += added ? 2 : 0;
        return found->second;
    }
    Sequence& groups_of(const machine::Warp& warp, int lane, machine::Engine engine);

    std::uint32_t warps_per_block_;
    std::uint32_t agents_;
    std::vector<WarpState> warps_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, Knowledge> block_barriers_;  // By rank and number.
    Sequence cluster_barrier_;
    std::map<machine::SharedPlace, Sequence> barriers_;
    std::map<std::pair<machine::Engine, std::uint32_t>, Sequence> groups_;  // By their first thread.
    Knowledge flags_;
};

}  // namespace warpbook::simulator::detectors
