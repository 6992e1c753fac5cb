// Finds nothing itself: it keeps the order of each resident cluster up to date.
#include "simulator/detectors/hopper/ordered_detector.hpp"

namespace warpbook::simulator::detectors {
namespace {

class OrderFollower final : public OrderedDetector {
public:
    using OrderedDetector::OrderedDetector;

    void block_started(const machine::Block& block) override {
        if (block.rank() == 0)
            orders_.insert_or_assign(block.cluster().resident_index(), ClusterOrder(block.cluster()));
    }
    void accessed(const machine::Access& access) override {
        if (access.strength == machine::Strength::plain || is_at_mbarrier(access)) return;
        order_of(*access.warp)
            .use_flag(*access.warp, access.lanes, access.direction != Direction::load,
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
                        machine::GroupWait wait) override {
        order_of(warp).await(warp, lanes, engine, wait);
    }
    void warp_synchronized(const machine::Warp& warp, machine::Mask lanes) override {
        order_of(warp).synchronize(warp, lanes);
    }
    void proxy_fenced(const machine::Warp& warp, machine::Mask lanes) override {
        order_of(warp).fence_proxy(warp, lanes);
    }
    void barrier_stepped(const machine::BarrierStep& step) override { order_of(*step.warp).note(step); }
    void polled(const machine::Poll& poll) override { order_of(*poll.warp).note(poll); }
    void arrived_at_cluster_barrier(const machine::Warp& warp) override {
        order_of(warp).arrive_in_cluster(warp);
    }
    void cluster_released(const machine::Cluster& cluster) override { order_of(cluster).release_cluster(); }
};

const Registration<OrderFollower> order_follower{90};

}  // namespace
}  // namespace warpbook::simulator::detectors
