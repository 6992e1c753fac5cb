#include "simulator/detectors/hopper/barrier_ledger.hpp"

namespace warpbook::simulator::detectors {

const BarrierLedger::Sighting* BarrierLedger::Record::sighting_by(const machine::Warp* warp) const {
    const auto found = sightings.find(warp);
    return found == sightings.end() ? nullptr : &found->second;
}

void BarrierLedger::forget(const machine::Block& block) {
    std::erase_if(records_, [&](const auto& entry) { return entry.first.region->block == &block; });
}

void BarrierLedger::note(const machine::BarrierStep& step) {
    using enum machine::BarrierStep::Kind;
    Record& record = records_[step.barrier];
    wording::BarrierHistory::Phase& phase = record.current;
    switch (step.kind) {
        case init: record = {{.initialised_at = step.site, .arrivals_needed = step.amount}}; break;
        case arrival: phase.arrivals += step.amount; break;
        case expectation:
            phase.expected_bytes += step.amount;
            phase.expected_at = step.site;
            break;
        case delivery:
            phase.delivered_bytes += step.amount;
            phase.copied_at = step.site;
            break;
    }
    if (step.ends_phase) record.previous = std::exchange(phase, {.number = phase.number + 1});
}

void BarrierLedger::note(const machine::Poll& poll) {
    if (!poll.is_over || !poll.barrier.region) return;
    Record& record = records_[poll.barrier];
    const std::int64_t phase = record.current.number - 1;
    const Sighting* before = record.sighting_by(poll.warp);
    const bool is_repeat = before && before->phase == phase;
    record.sightings[poll.warp] = {phase, poll.site, is_repeat};
}

}  // namespace warpbook::simulator::detectors
