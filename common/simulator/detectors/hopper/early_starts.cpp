// A kernel that may start before the one ahead of it has ended, and touches that one's memory before it has
// waited.
#include <set>

#include "simulator/detectors/detector.hpp"
#include "simulator/machine/execution/cluster.hpp"
#include "simulator/wording/hopper_findings.hpp"

namespace warpbook::simulator::detectors {
namespace {

class EarlyStarts final : public Detector {
public:
    using Detector::Detector;
    static bool applies_to(const RuntimeFacts& facts) { return facts.overlaps && !facts.optimised; }

    void block_started(const machine::Block& block) override {
        if (block.rank() == 0) waited_[&block.cluster()].clear();
    }
    void earlier_kernel_awaited(const machine::Warp& warp) override {
        waited_[&warp.block.cluster()].insert(&warp);
    }
    // After a barrier of any kind, a warp may rely on another's wait.
    void warps_released(const machine::Block& block, std::uint32_t, machine::Mask warps) override {
        for (const machine::Warp& warp : block.warps()) {
            if (machine::has_lane(warps, static_cast<int>(warp.number()))) hear_from_others(warp);
        }
    }
    void polled(const machine::Poll& poll) override {
        if (poll.is_over) hear_from_others(*poll.warp);
    }

    void accessed(const machine::Access& access) override {
        const auto found = earlier_.footprint.find(access.region);
        if (access.region->is_shared() || found == earlier_.footprint.end() || detection_.has_findings() ||
            waited_[&access.warp->block.cluster()].contains(access.warp))
            return;
        for (const int lane : machine::Lanes(access.lanes)) {
            const std::uint64_t offset = (*access.offsets)[lane];
            const auto meets = [&](Direction direction) {
                return found->second[direction].common({offset, offset + access.bytes}).has_value();
            };
            // It may be waiting in a way of its own, for a flag.
            if (access.strength != machine::Strength::plain && meets(Direction::atomic))
                return earlier_kernel_awaited(*access.warp);
            if (meets(Direction::store) || meets(Direction::atomic))
                return report(access, lane, Direction::store);
            if (machine::has_lane(access.changed, lane) && meets(Direction::load))
                return report(access, lane, Direction::load);
        }
    }

private:
    void hear_from_others(const machine::Warp& warp) {
        if (!waited_[&warp.block.cluster()].empty()) earlier_kernel_awaited(warp);
    }

    void report(const machine::Access& access, int lane, Direction of_earlier) {
        const wording::MemoryUse use = wording::MemoryUse::of(access, lane);
        detection_.add(wording::explain_early_start(context_, use, access.place_of(lane),
                                                    {earlier_.what, earlier_.issued_at, of_earlier}),
                       {{use.site, use.thread}});
    }

    const EarlierKernel& earlier_ = *detection_.facts.overlaps;
    std::map<const machine::Cluster*, std::set<const machine::Warp*>> waited_;
};

const Registration<EarlyStarts> early_starts{66};

}  // namespace
}  // namespace warpbook::simulator::detectors
