// A block's shared memory lasts only while the block runs. Another block, or an engine, uses it before or
// after that.
#include "simulator/detectors/hopper/order_follower.hpp"
#include "simulator/wording/hopper_findings.hpp"

namespace warpbook::simulator::detectors {
namespace {

using wording::SharedUse;

class BlockLifetimes final : public OrderFollower {
public:
    using OrderFollower::OrderFollower;

    void block_started(const machine::Block& block) override {
        OrderFollower::block_started(block);
        visitors_[&block].clear();
    }

    void accessed(const machine::Access& access) override {
        if (!is_at_mbarrier(access))
            visit_if_remote(*access.region, *access.warp, access.site, machine::first_lane(access.lanes),
                            access.direction);
        OrderFollower::accessed(access);
    }

    void barrier_stepped(const machine::BarrierStep& step) override {
        if (step.kind == machine::BarrierStep::Kind::arrival)
            visit_if_remote(*step.barrier.region, *step.warp, step.site, step.lane, Direction::atomic);
        OrderFollower::barrier_stepped(step);
    }

    void engine_accessed(const machine::EngineAccess& access) override {
        if (access.engine != machine::Engine::copier) return;
        const auto kind =
            access.direction == Direction::load ? SharedUse::Kind::copy_out : SharedUse::Kind::copy_in;
        visit(*access.region->block, *access.warp, order_of(*access.warp).end_of(access),
              {kind, access.site, access.warp->thread(access.lane)});
    }

    void block_finished(const machine::Block& block) override {
        for (const auto& [agent, visit] : visitors_[&block]) require_known_to(block, visit);
    }

private:
    struct Visit {
        Epoch epoch{};
        SharedUse use{};
    };

    void visit_if_remote(const machine::Region& region, const machine::Warp& warp, machine::Site site,
                         int lane, Direction direction) {
        if (!region.is_shared() || region.block == &warp.block) return;
        visit(*region.block, warp, order_of(warp).now(warp),
              {direction == Direction::load ? SharedUse::Kind::read : SharedUse::Kind::write, site,
               warp.thread(lane)});
    }

    void visit(const machine::Block& owner, const machine::Warp& warp, Epoch epoch, const SharedUse& use) {
        if (&owner != &warp.block && !order_of(warp).has_heard_from(warp, owner))
            report(wording::explain_use_before_start(context_, use, owner.number()), use);
        const Visit& noted = visitors_[&owner][epoch.agent] = {epoch, use};
        if (std::ranges::all_of(owner.warps(), [](const machine::Warp& one) { return one.live() == 0; }))
            require_known_to(owner, noted);
    }

    void require_known_to(const machine::Block& owner, const Visit& visit) {
        const ClusterOrder& order = order_of(owner.cluster());
        if (found_ || std::ranges::any_of(owner.warps(), [&](const machine::Warp& warp) {
                return order.knows(warp, visit.epoch);
            }))
            return;
        report(wording::explain_use_after_exit(context_, visit.use, owner.number(),
                                               order.is_committed(visit.epoch)),
               visit.use);
    }

    void report(report::Finding finding, const SharedUse& use) {
        if (!std::exchange(found_, true)) detection_.add(std::move(finding), {{use.site, use.thread}});
    }

    std::map<const machine::Block*, std::map<std::uint32_t, Visit>> visitors_;  // Each agent's last.
    bool found_ = false;
};

const Registration<BlockLifetimes> block_lifetimes{46};

}  // namespace
}  // namespace warpbook::simulator::detectors
