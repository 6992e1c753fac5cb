#include "simulator/tracing/tracer.hpp"

#include <algorithm>
#include <utility>

#include "base/words.hpp"
#include "simulator/tracing/variables.hpp"

namespace warpbook::simulator::tracing {
namespace {

using machine::Mask;
using StepKind = Trace::Step::Kind;

constexpr std::int64_t most_steps_before_a_finding = 4'000'000;

int thread_number(std::uint32_t warp, int lane) {
    return static_cast<int>(warp) * machine::warp_size + lane;
}

int lane_of(const Suspect& suspect) {
    return static_cast<int>(suspect.thread.number % machine::warp_size);
}

// An inner variable hides an outer one of its name, and a recursive call hides those of its callers.
bool hides(const Variable& inner, const Variable& outer) {
    if (inner.name != outer.name || inner.function != outer.function) return false;
    return std::tuple(inner.depth, inner.inlining, inner.scope.begin) >
           std::tuple(outer.depth, outer.inlining, outer.scope.begin);
}

}  // namespace

Tracer::Tracer(const wording::FindingContext& context, std::uint64_t block, std::span<const Suspect> suspects)
    : context_(context), block_(block) {
    for (const Suspect& suspect : suspects) {
        if (suspect.thread.block == block) suspects_.push_back(suspect);
    }
    pinned_.resize(suspects_.size());
    pinned_accesses_.resize(suspects_.size());
    awaits_moment_ = !suspects_.empty();
}

void Tracer::block_resumed(const machine::Block& block) {
    is_running_ = block.number() == block_;
}

void Tracer::block_finished(const machine::Block&) {
    if (is_recording()) is_done_ = has_finished_ = true;
}

void Tracer::mark_moment() {
    if (!std::exchange(awaits_moment_, false)) return;
    if (is_recording()) moment_ = log_.count();
    if (log_.is_full()) is_done_ = true;
}

bool Tracer::is_quiet(const SiteFacts& facts, std::uint32_t warp, Mask lanes) const {
    if (facts.is_quiet || !facts.has_doubtful_line) return facts.is_quiet;
    for (const int lane : machine::Lanes(lanes)) {
        const Value place = log_.get(Trace::place_track, thread_number(warp, lane));
        if (map_.places()[place.bits].where != map_.places()[facts.place].where) return true;
    }
    return false;
}

// A step is what lanes of one warp do on one line. Inside a library's function they count as one group,
// however they branch.
bool Tracer::needs_new_step(const machine::Executed& executed, const SiteFacts& facts, Mask lanes) {
    const Trace::Step* step = log_.latest();
    if (!step || step->kind != StepKind::line || std::cmp_not_equal(step->warp, executed.warp->number()) ||
        map_.places()[step->place].where != map_.places()[facts.place].where)
        return true;
    const bool only_jumps = executed.op->flow == machine::Flow::branch && !executed.op->guarded;
    if (!facts.is_users || only_jumps) return (lanes & ~step->lanes) != 0 || (line_has_ended_ && !only_jumps);
    return lanes != step->lanes || line_has_ended_;
}

bool Tracer::open(Trace::Step step) {
    if (awaits_moment_ ? log_.count() >= most_steps_before_a_finding : log_.is_full()) {
        is_done_ = true;
        return false;
    }
    if (log_.is_overfull()) log_.cut(pinned_);
    log_.open(std::move(step));
    line_has_ended_ = false;
    visited_.clear();
    return true;
}

void Tracer::reached(const machine::Executed& executed) {
    if (!is_recording()) return;
    const std::uint32_t warp = executed.warp->number();
    const Mask lanes = executed.lanes & ~warps_[warp].finished;
    const SiteFacts& facts = map_.facts_of(executed.site());
    has_accessed_ = false;
    if (lanes == 0 || facts.place < 0) return;
    if (!is_quiet(facts, warp, lanes) || !log_.latest()) {
        if (needs_new_step(executed, facts, lanes) &&
            !open({.warp = static_cast<int>(warp), .lanes = lanes, .place = facts.place}))
            return;
        log_.latest()->place = facts.place;
        move(executed, lanes, facts.place);
        for (std::size_t at = 0; at < suspects_.size(); ++at) {
            if (!suspects_[at].touch && is_among(suspects_[at], *executed.warp, lanes, facts.place))
                pinned_[at] = log_.count();
        }
    }
    if (facts.is_users) visited_.push_back(executed.site());
    ThreadVariables(executed, lanes, log_).bind(facts.before);
    // The last lanes to arrive may be released before the op is over.
    if (executed.op->flow == machine::Flow::barrier && !executed.op->guarded &&
        executed.op->barrier != machine::BarrierKind::arrive) {
        warps_[warp].waiting |= lanes;
        set_state(warp, lanes, Trace::ThreadState::at_barrier);
    }
}

void Tracer::executed(const machine::Executed& executed) {
    if (!is_recording() || !log_.latest()) return;
    const std::uint32_t warp = executed.warp->number();
    const Mask lanes = executed.lanes & ~warps_[warp].finished;
    if (lanes == 0) return;
    const machine::Op& op = *executed.op;
    const SiteFacts& facts = map_.facts_of(executed.site());
    ThreadVariables variables(executed, lanes, log_);
    variables.bind(facts.after);
    if (facts.place >= 0 && !has_accessed_ &&
        executed.frame->function->opcodes[op.instruction].starts_with("st."))
        variables.read_memory(map_.places()[facts.place]);
    if (op.flow == machine::Flow::branch && facts.is_users &&
        std::ranges::count(visited_, executed.frame->first_site + op.jump_to) > 0) {
        line_has_ended_ = true;
        visited_.clear();
    }
    const Mask ended = facts.ends_thread && !facts.is_quiet ? lanes : lanes & ~executed.warp->live();
    warps_[warp].finished |= ended;
    set_state(warp, ended, Trace::ThreadState::finished);
}

void Tracer::move(const machine::Executed& executed, Mask lanes, int place) {
    const auto place_of = [&](int lane) {
        return log_.get(Trace::place_track, thread_number(executed.warp->number(), lane));
    };
    while (lanes != 0) {
        const Value from = place_of(machine::first_lane(lanes));
        Mask together = 0;
        for (const int lane : machine::Lanes(lanes))
            together |= place_of(lane) == from ? machine::lane_bit(lane) : 0;
        lanes &= ~together;
        if (from == Value::of(place)) continue;
        ThreadVariables(executed, together, log_)
            .move(from.state == Value::State::known ? &map_.places()[from.bits] : nullptr,
                  map_.places()[place]);
        for (const int lane : machine::Lanes(together))
            log_.set(Trace::place_track, thread_number(executed.warp->number(), lane), Value::of(place));
    }
}

void Tracer::set_state(std::uint32_t warp, Mask lanes, Trace::ThreadState state) {
    for (const int lane : machine::Lanes(lanes))
        log_.set(Trace::state_track, thread_number(warp, lane), Value::of(static_cast<int>(state)));
}

void Tracer::warps_released(const machine::Block& block, std::uint32_t, Mask) {
    if (!is_recording() || !log_.latest()) return;
    bool has_step = false;
    for (std::uint32_t warp = 0; warp < warps_.size(); ++warp) {
        if (warps_[warp].waiting == 0) continue;
        const Mask released = warps_[warp].waiting & ~block.warp(warp).lanes_at_barriers();
        if (released == 0) continue;
        const Value place = log_.get(Trace::place_track, thread_number(warp, machine::first_lane(released)));
        if (!std::exchange(has_step, true) && !open({.kind = StepKind::release,
                                                     .warp = static_cast<int>(warp),
                                                     .place = static_cast<int>(place.bits)}))
            return;
        warps_[warp].waiting &= ~released;
        set_state(warp, released, Trace::ThreadState::running);
    }
}

void Tracer::accessed(const machine::Access& access) {
    if (!is_recording() || !log_.latest()) return;
    has_accessed_ = true;
    const std::optional<Trace::Access> noted = arrays_.note(access);
    for (std::size_t at = 0; noted && at < suspects_.size(); ++at) {
        const auto& touch = suspects_[at].touch;
        const int lane = lane_of(suspects_[at]);
        const auto offset = static_cast<std::int64_t>((*access.offsets)[lane]);
        if (!touch || access.direction != touch->direction || offset >= touch->place.offset + touch->bytes ||
            offset + access.bytes <= touch->place.offset || !touch->is_in(*access.region) ||
            !is_among(suspects_[at], *access.warp, access.lanes, map_.facts_of(access.site).place))
            continue;
        pinned_[at] = log_.count();
        const Mask own = machine::lane_bit(lane);
        pinned_accesses_[at] = {
            noted->track, noted->verb,       false,
            own,          noted->cells_each, {noted->cells[std::popcount(access.lanes & (own - 1))]}};
    }
}

void Tracer::faulted(const machine::Fault& fault) {
    if (is_recording() && log_.latest()) arrays_.note(fault);
}

bool Tracer::is_among(const Suspect& suspect, const machine::Warp& warp, Mask lanes, int place) const {
    return awaits_moment_ && place >= 0 && suspect.thread.number / machine::warp_size == warp.number() &&
           machine::has_lane(lanes, lane_of(suspect)) && map_.places()[place].where == suspect.where;
}

void Tracer::write(Trace& trace) {
    if (!suspects_.empty()) log_.cut(pinned_);
    log_.write(trace, context_);
    for (const Place& place : map_.places()) {
        trace.places.push_back({place.where});
        for (const Variable* variable : place.variables) {
            const bool is_hidden = std::ranges::any_of(
                place.variables, [&](const Variable* other) { return hides(*other, *variable); });
            for (const auto& part : variable->parts) {
                trace.places.back().variables.push_back(part.track);
                if (is_hidden) trace.places.back().hidden.push_back(part.track);
            }
        }
    }
    const bool gave_up = awaits_moment_ && is_done_ && !has_finished_;
    for (std::size_t at = 0; at < suspects_.size() && !gave_up; ++at) {
        if (pinned_[at] == 0) continue;
        trace.culprits.push_back({suspects_[at].order, static_cast<int>(suspects_[at].thread.number),
                                  pinned_[at], pinned_accesses_[at]});
    }
    trace.moment = moment_;
    if (is_done_ && !has_finished_) {
        trace.ending =
            "The recording was cut after step " + grouped(log_.count()) +
            (gave_up ? ", before the mistake. A smaller input would show it." : ". The block ran on.");
    }
}

}  // namespace warpbook::simulator::tracing
