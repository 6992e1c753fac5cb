// A detector that asks what the threads of a cluster know. order_follower.cpp keeps that up to date, and
// hears of each event last.
#pragma once

#include "simulator/detectors/detector.hpp"
#include "simulator/detectors/hopper/cluster_order.hpp"

namespace warpbook::simulator::detectors {

class OrderedDetector : public Detector {
public:
    using Detector::Detector;
    static bool applies_to(const RuntimeFacts& facts) { return facts.is_for_hopper && !facts.optimised; }

protected:
    static bool is_at_mbarrier(const machine::Access& access) {
        const machine::Frame& frame = access.warp->frame();
        return frame.function->code[access.site - frame.first_site].is_at_mbarrier;
    }

    ClusterOrder& order_of(const machine::Cluster& cluster) { return orders_.at(cluster.resident_index()); }
    ClusterOrder& order_of(const machine::Warp& warp) { return order_of(warp.block.cluster()); }

    using Orders = std::map<std::uint32_t, ClusterOrder>;  // Of the resident clusters.
    Orders& orders_ = detection_.shared<Orders>();
};

}  // namespace warpbook::simulator::detectors
