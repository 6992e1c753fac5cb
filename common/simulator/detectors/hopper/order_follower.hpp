// A detector that keeps the order of each resident cluster up to date.
#pragma once

#include "simulator/detectors/detector.hpp"
#include "simulator/detectors/hopper/cluster_order.hpp"

namespace warpbook::simulator::detectors {

class OrderFollower : public Detector {
public:
    using Detector::Detector;
    static bool applies_to(const RuntimeFacts& facts) { return facts.is_for_hopper && !facts.optimised; }

    void block_started(const machine::Block& block) override {
        if (block.rank() == 0)
            orders_.insert_or_assign(block.cluster().resident_index(), ClusterOrder(block.cluster()));
    }
    void accessed(const machine::Access& access) override {
        if (access.strength == machine::Strength::plain || is_at_mbarrier(access)) return;
        order_of(*access.warp)
            .use_flag(*access.warp, access.direction != Direction::load,
                      access.direction == Direction::load ||
                          (access.direction == Direction::atomic &&
                           access.warp->launch.program.uses_result(access.site)));
    }
    void warp_arrived(const machine::Warp& warp, std::uint32_t barrier) override {
        order_of(warp).arrive(warp, barrier);
    }
    void warps_released(const machine::Block& block, std::uint32_t barrier, machine::Mask warps) override {
        order_of(block.cluster()).release(block, barrier, warps);
    }
    void group_committed(const machine::Warp& warp, machine::Mask lanes, machine::Engine engine) override {
        order_of(warp).commit(warp, lanes, engine);
    }
    void groups_awaited(const machine::Warp& warp, machine::Mask lanes, machine::Engine engine,
                        std::uint32_t groups_left) override {
        order_of(warp).await(warp, lanes, engine, groups_left);
    }
    void proxy_fenced(const machine::Warp& warp) override { order_of(warp).fence_proxy(warp); }
    void barrier_stepped(const machine::BarrierStep& step) override { order_of(*step.warp).note(step); }
    void polled(const machine::Poll& poll) override { order_of(*poll.warp).note(poll); }
    void arrived_at_cluster_barrier(const machine::Warp& warp) override {
        order_of(warp).arrive_in_cluster(warp);
    }
    void cluster_released(const machine::Cluster& cluster) override { order_of(cluster).release_cluster(); }

protected:
    static bool is_at_mbarrier(const machine::Access& access) {
        const machine::Frame& frame = access.warp->frame();
        return access.strength == machine::Strength::atomic &&
               frame.function->code[access.site - frame.first_site].role == machine::Role::none;
    }

    ClusterOrder& order_of(const machine::Cluster& cluster) { return orders_.at(cluster.resident_index()); }
    ClusterOrder& order_of(const machine::Warp& warp) { return order_of(warp.block.cluster()); }

private:
    std::map<std::uint32_t, ClusterOrder> orders_;
};

}  // namespace warpbook::simulator::detectors
