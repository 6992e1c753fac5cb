// What each warp of a cluster knows to have happened, as a vector clock. It does not tell a warp's lanes
// apart.
#pragma once

#include <map>
#include <vector>

#include "simulator/machine/execution/cluster.hpp"

namespace warpbook::simulator::detectors {

// An agent is anything that gets through a sequence: a warp, an mbarrier with its phases, a warpgroup with
// its batches, or a thread with its groups of bulk copies. An epoch is one step of that.
struct Epoch {
    std::uint32_t agent = 0;
    std::uint32_t step = 0;
};

class ClusterOrder {
public:
    explicit ClusterOrder(const machine::Cluster& cluster);

    // The epoch that the warp's own accesses belong to.
    Epoch now(const machine::Warp& warp) const;
    // The epoch with whose end the engine's access is over.
    Epoch end_of(const machine::EngineAccess& access);
    // For an agent that is an mbarrier: which, and how many of its phases have ended since that epoch began.
    std::optional<std::pair<machine::SharedPlace, std::uint32_t>> phases_since(Epoch epoch) const;
    bool is_committed(Epoch epoch) const;

    bool knows(const machine::Warp& warp, Epoch epoch) const;
    // Whether a proxy fence lies between the epoch and the warp's present.
    bool is_fenced(const machine::Warp& warp, Epoch epoch) const;
    bool has_heard_from(const machine::Warp& warp, const machine::Block& block) const;

    void fence_proxy(const machine::Warp& warp);
    void arrive(const machine::Warp& warp, std::uint32_t barrier);
    void release(const machine::Block& block, std::uint32_t barrier, machine::Mask warps);
    void arrive_in_cluster(const machine::Warp& warp) { publish(warp, cluster_barrier_.gathered); }
    void release_cluster() { cluster_barrier_.published.include(cluster_barrier_.gathered); }
    void note(const machine::BarrierStep& step);
    void note(const machine::Poll& poll);
    void commit(const machine::Warp& warp, machine::Mask lanes, machine::Engine engine);
    void await(const machine::Warp& warp, machine::Mask lanes, machine::Engine engine,
               std::uint32_t groups_left);
    // Any atomic or volatile access may be a flag, and is taken to pass on all that any other has.
    void use_flag(const machine::Warp& warp, bool writes, bool reads);

private:
    // For each agent, how many of its steps are over.
    struct Clock {
        std::vector<std::uint32_t> steps{};

        bool is_over(Epoch epoch) const {
            return epoch.agent < steps.size() && epoch.step < steps[epoch.agent];
        }
        void advance(std::uint32_t agent, std::uint32_t to);
        void include(const Clock& other);
    };
    struct Knowledge {
        Clock all{};
        Clock fenced{};

        void include(const Knowledge& other) {
            all.include(other.all);
            fenced.include(other.fenced);
        }
    };
    struct Sequence {
        std::uint32_t agent = 0;
        std::uint32_t ended = 0;  // Phases, or groups that were committed.
        Knowledge gathered{};
        Knowledge published{};
    };

    std::uint32_t agent_of(const machine::Warp& warp) const {
        return warp.block.rank() * warps_per_block_ + warp.number();
    }
    void publish(const machine::Warp& warp, Knowledge& to);
    template <class Key>
    Sequence& sequence(std::map<Key, Sequence>& all, const Key& key) {
        const auto [found, added] = all.try_emplace(key, Sequence{agents_});
        agents_ += added ? 1 : 0;
        return found->second;
    }
    Sequence& groups_of(const machine::Warp& warp, int lane, machine::Engine engine);

    std::uint32_t warps_per_block_;
    std::uint32_t agents_;
    std::vector<Knowledge> warps_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, Knowledge> block_barriers_;  // By rank and number.
    Sequence cluster_barrier_;
    std::map<machine::SharedPlace, Sequence> barriers_;
    std::map<std::pair<machine::Engine, std::uint32_t>, Sequence> groups_;  // By their first thread.
    Knowledge flags_;
};

}  // namespace warpbook::simulator::detectors
