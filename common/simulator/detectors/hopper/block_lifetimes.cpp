// A block's shared memory lasts only while the block runs. Another block, or an engine, uses it before or
// after that.
#include "simulator/detectors/hopper/ordered_detector.hpp"
#include "simulator/wording/hopper_findings.hpp"

namespace warpbook::simulator::detectors {
namespace {

using wording::MemoryUse;

class BlockLifetimes final : public OrderedDetector {
public:
    using OrderedDetector::OrderedDetector;

    void block_started(const machine::Block& block) override { visitors_[&block].clear(); }

    void accessed(const machine::Access& access) override {
        if (!is_at_mbarrier(access))
            visit_if_remote(*access.region, *access.warp, access.site, access.lanes, access.direction);
    }

    void barrier_stepped(const machine::BarrierStep& step) override {
        if (step.kind == machine::BarrierStep::Kind::arrival)
            visit_if_remote(*step.barrier.region, *step.warp, step.site, machine::lane_bit(step.lane),
                            Direction::atomic);
    }

    void engine_accessed(const machine::EngineAccess& access) override {
        if (access.engine != machine::Engine::copier) return;
        const auto kind =
            access.direction == Direction::load ? MemoryUse::Kind::copy_out : MemoryUse::Kind::copy_in;
        visit(*access.region->block, *access.warp, order_of(*access.warp).end_of(access),
              {kind, access.site, access.warp->thread(access.lane)});
    }

    void block_finished(const machine::Block& block) override {
        for (const auto& [visitor, visit] : visitors_[&block]) require_known_to(block, visit);
    }

private:
    struct Visit {
        Epoch epoch{};
        MemoryUse use{};
    };

    void visit_if_remote(const machine::Region& region, const machine::Warp& warp, machine::Site site,
                         machine::Mask lanes, Direction direction) {
        if (!region.is_shared() || region.block == &warp.block) return;
        visit(*region.block, warp, order_of(warp).now(warp, lanes),
              {direction == Direction::load ? MemoryUse::Kind::read : MemoryUse::Kind::write, site,
               warp.thread(machine::first_lane(lanes))});
    }

    void visit(const machine::Block& owner, const machine::Warp& warp, Epoch epoch, const MemoryUse& use) {
        if (&owner != &warp.block && !order_of(warp).has_heard_from(warp, owner))
            report(wording::explain_use_before_start(context_, use, owner.number()), use);
        const Visit& noted = visitors_[&owner][{epoch.agent, use.thread.number}] = {epoch, use};
        if (std::ranges::all_of(owner.warps(), [](const machine::Warp& one) { return one.live() == 0; }))
            require_known_to(owner, noted);
    }

    void require_known_to(const machine::Block& owner, const Visit& visit) {
        const ClusterOrder& order = order_of(owner.cluster());
        if (found_ || std::ranges::any_of(owner.warps(), [&](const machine::Warp& warp) {
                return order.is_known_in(warp, visit.epoch);
            }))
            return;
        report(wording::explain_use_after_exit(context_, visit.use, owner.number(),
                                               order.is_committed(visit.epoch)),
               visit.use);
    }

    void report(report::Finding finding, const MemoryUse& use) {
        if (!std::exchange(found_, true)) detection_.add(std::move(finding), {{use.site, use.thread}});
    }

    // For each block, the last of each agent and first thread.
    std::map<const machine::Block*, std::map<std::pair<std::uint32_t, std::uint32_t>, Visit>> visitors_;
    bool found_ = false;
};

const Registration<BlockLifetimes> block_lifetimes{46};

}  // namespace
}  // namespace warpbook::simulator::detectors
