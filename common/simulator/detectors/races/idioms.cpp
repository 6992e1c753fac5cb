#include "simulator/detectors/races/idioms.hpp"

namespace warpbook::simulator::detectors {

using machine::Role;
using machine::Strength;

bool Idioms::may_overlap(const Party& earlier, const Party& later, Circumstances circumstances) {
    if (earlier.thread.block != later.thread.block &&
        (earlier.scope == machine::Scope::block || later.scope == machine::Scope::block))
        return false;
    if (earlier.strength == Strength::atomic && later.strength == Strength::atomic) return true;
    if (later.direction == Direction::load)
        return later.strength == Strength::atomic || may_read_volatile(later, earlier, circumstances);
    if (earlier.direction == Direction::load) {
        circumstances.after_ticket = circumstances.after_flag = false;
        return earlier.strength == Strength::atomic || may_read_volatile(earlier, later, circumstances);
    }
    if (!circumstances.changes) return true;
    // Of two different values one is lost, unless an atomic looks at what it replaces, as at a lock.
    const Party& other = earlier.strength == Strength::atomic ? earlier : later;
    return other.strength == Strength::atomic &&
           (other.direction == Direction::store || reading(other.site, other.direction).used);
}

// A thread that tests a word is prepared for the old value and for the new. One that just takes it is not.
bool Idioms::may_read_volatile(const Party& reader, const Party& writer, Circumstances circumstances) {
    const machine::ValueUse& value = use(reader.site);
    if (value.waits) return true;
    // These are the results that the flag or ticket was meant to hand over.
    if (circumstances.after_flag || (circumstances.after_ticket && value.stored)) return false;
    if (writer.strength == Strength::atomic) return true;
    const bool tests = value.decides || value.lost;
    if (!circumstances.in_shared_memory) return tests;
    // Here volatile is more often an attempt at running in step, as in the old last-warp reduction.
    return tests && circumstances.block_fenced &&
           reader.thread.number / machine::warp_size != writer.thread.number / machine::warp_size;
}

Idioms::Prelude Idioms::prelude(machine::Site read, machine::Site atomic) {
    if (op(atomic).role < Role::exchange) return Prelude::none;
    const machine::ValueUse& value = use(read);
    if (value.expected && value.answered) return Prelude::guess;
    if (value.stored || value.addresses) return Prelude::none;
    // Where the atomic's result is used, that has the last word.
    if (value.answered || (value.tries_bound && !value.tries_swap && !value.steers)) return Prelude::shortcut;
    return value.lost && op(atomic).role != Role::exchange ? Prelude::unknown : Prelude::none;
}

Idioms::Reading Idioms::reading(machine::Site site, Direction direction) {
    if (direction == Direction::store) return {};
    const machine::ValueUse& value = use(site);
    const bool waits = value.waits && !value.lost;
    // A load that does not wait may as well have come too early.
    if (direction == Direction::load) return {true, value.waits || value.lost, waits};
    const bool tested = value.decides || value.lost;
    return {tested || value.stored || value.shared || value.addresses, tested, waits};
}

Idioms::SiteFacts& Idioms::facts(machine::Site site) {
    SiteFacts& known = sites_[site];
    if (!known.op) {
        const machine::Frame& frame = context_.launch.program.frame_of(site);
        known.op = &frame.function->code[site - frame.first_site];
    }
    return known;
}

const machine::ValueUse& Idioms::use(machine::Site site) {
    SiteFacts& known = facts(site);
    if (known.use) return *known.use;
    // A library's own kernels and volatile loads are taken on trust, and an mbarrier is there to be waited
    // at.
    const auto lines = context_.launch.program.lines(site);
    const std::size_t depth = known.op->strength == Strength::volatile_ ? 1 : lines.size();
    const bool trusted =
        known.op->role == Role::none ||
        (!lines.empty() && context_.sources.position(std::span(lines).first(depth)).line == 0);
    return known.use.emplace(trusted ? machine::ValueUse{.lost = true, .waits = true}
                                     : machine::follow_value(context_.launch.program, site));
}

}  // namespace warpbook::simulator::detectors
