#include "simulator/tracing/variables.hpp"

#include <algorithm>

namespace warpbook::simulator::tracing {

void ThreadVariables::bind(std::span<const SiteFacts::Binding> bindings) {
    for (const auto& [variable, held_in] : bindings) {
        if (held_in) {
            read(*variable, held_in->row);
        } else {
            fill(*variable, Value::State::lost);
        }
    }
}

void ThreadVariables::move(const Place* from, const Place& to) {
    const auto has = [](const Place* place, const Variable* variable) {
        return place && std::ranges::count(place->variables, variable) > 0;
    };
    if (from && from->variables == to.variables) return;
    for (const Variable* variable : from ? std::span(from->variables) : std::span<const Variable* const>()) {
        if (!has(&to, variable)) fill(*variable, Value::State::unset);
    }
    for (const Variable* variable : to.variables) {
        if (has(from, variable)) continue;
        if (variable->memory) read(*variable, *variable->memory);
        if (variable->constant) fill(*variable, Value::State::known, *variable->constant);
    }
}

void ThreadVariables::read_memory(const Place& place) {
    for (const Variable* variable : place.variables) {
        if (variable->memory && variable->depth <= frame_.depth) read(*variable, *variable->memory);
    }
}

void ThreadVariables::read(const Variable& variable, machine::RowId row) {
    const machine::RowId first = on_stack(variable, row);
    for (const auto& [part, track] : variable.parts) {
        for (const int lane : machine::Lanes(lanes_)) {
            log_.set(
                track, static_cast<int>(warp_.number()) * machine::warp_size + lane,
                Value::of(warp_.registers.read(first, lane, part.scalar.bytes, part.offset), part.scalar));
        }
    }
}

void ThreadVariables::fill(const Variable& variable, Value::State state, std::uint64_t bits) {
    for (const auto& [part, track] : variable.parts) {
        const Value value = state == Value::State::known ? Value::of({bits >> (8 * part.offset)}, part.scalar)
                                                         : Value{.state = state};
        for (const int lane : machine::Lanes(lanes_))
            log_.set(track, static_cast<int>(warp_.number()) * machine::warp_size + lane, value);
    }
}

machine::RowId ThreadVariables::on_stack(const Variable& variable, machine::RowId row) const {
    const machine::Frame* frame = &frame_;
    while (frame->depth > variable.depth) frame = frame->caller;
    return row.in_frame_at(frame->base);
}

}  // namespace warpbook::simulator::tracing
