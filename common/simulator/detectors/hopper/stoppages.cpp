// What ends a launch on Hopper, or will: a deadlock, a barrier that loses count, or an instruction that an
// engine refuses.
#include "simulator/detectors/detector.hpp"
#include "simulator/detectors/hopper/barrier_ledger.hpp"
#include "simulator/machine/execution/cluster.hpp"

namespace warpbook::simulator::detectors {
namespace {

using machine::Poll;
using wording::StuckWait;

class Stoppages final : public Detector {
public:
    using Detector::Detector;
    static bool applies_to(const RuntimeFacts& facts) { return facts.is_for_hopper; }

    void block_started(const machine::Block& block) override { ledger_.forget(block); }
    void barrier_stepped(const machine::BarrierStep& step) override {
        ledger_.note(step);
        if (step.kind != machine::BarrierStep::Kind::arrival) return;
        // One instruction's lanes arrive in rising order.
        const bool goes_on = step.warp == last_arrival_.warp && step.site == last_arrival_.site &&
                             step.barrier == last_arrival_.barrier && step.lane > last_arrival_.lane;
        arrivals_at_once_ = (goes_on ? arrivals_at_once_ : 0) + step.amount;
        last_arrival_ = step;
        const std::int64_t needed = ledger_[step.barrier].arrivals_needed;
        if (needed == 0 || arrivals_at_once_ <= needed || detection_.has_findings()) return;
        const machine::Thread thread = step.warp->thread(step.lane);
        detection_.add(wording::explain_surplus_arrivals(context_, step.site, thread, ledger_[step.barrier]),
                       {{step.site, thread}});
    }

    void polled(const Poll& poll) override {
        ledger_.note(poll);
        last_arrival_ = {};
        std::vector<Poll>& open = open_polls_[poll.warp];
        std::erase_if(open, [&](const Poll& other) { return (other.lanes & poll.lanes) != 0; });
        if (!poll.is_over) open.push_back(poll);
    }

    // After any other mistake, a deadlock is most likely its consequence.
    void deadlocked(const machine::Cluster& cluster) override {
        if (detection_.has_findings()) return;
        std::vector<StuckWait> waits;
        for (const machine::Block& block : cluster.blocks()) {
            for (const machine::Warp& warp : block.warps()) list_waits(warp, waits);
        }
        std::vector<machine::Culprit> culprits;
        for (const StuckWait& wait : waits) {
            if (std::ranges::count(culprits, wait.site, &machine::Culprit::site) == 0)
                culprits.push_back({wait.site, wait.first});
        }
        detection_.add(wording::explain_deadlock(context_, waits), std::move(culprits));
    }

    void misused_engine(machine::Site site, machine::Thread thread,
                        const machine::EngineMistake& mistake) override {
        detection_.add(wording::explain_engine_mistake(context_, site, thread, mistake), {{site, thread}});
    }

private:
    void list_waits(const machine::Warp& warp, std::vector<StuckWait>& waits) {
        for (const Poll& poll : open_polls_[&warp]) {
            if ((poll.lanes & warp.live()) == 0) continue;
            StuckWait& wait = waits.emplace_back(
                StuckWait{poll.site, warp.thread(machine::first_lane(poll.lanes)), poll.what});
            if (poll.what != Poll::For::phase) continue;
            const BarrierLedger::Record& record = ledger_[poll.barrier];
            const BarrierLedger::Sighting* sighting = record.sighting_by(&warp);
            wait.barrier = record;
            wait.has_missed_a_phase = (sighting ? sighting->phase : -1) < record.current.number - 1;
        }
        std::vector<machine::Waiting> paths;
        warp.list_waiting(paths);
        for (const machine::Waiting& path : paths) {
            if ((path.lanes & warp.lanes_at_barriers()) != 0) waits.push_back({path.site, path.first});
        }
    }

    BarrierLedger& ledger_ = detection_.shared<BarrierLedger>();  // Others only read it.
    machine::BarrierStep last_arrival_{};
    std::int64_t arrivals_at_once_ = 0;
    std::map<const machine::Warp*, std::vector<Poll>> open_polls_;
};

const Registration<Stoppages> stoppages{35};

}  // namespace
}  // namespace warpbook::simulator::detectors
