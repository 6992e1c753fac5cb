// Keeps the tracks of the threads' variables up to date.
#pragma once

#include "simulator/machine/execution/warp.hpp"
#include "simulator/tracing/source_map.hpp"

namespace warpbook::simulator::tracing {

// Lanes of one warp, at one op.
class ThreadVariables {
public:
    ThreadVariables(const machine::Executed& executed, machine::Mask lanes, StepLog& log)
        : warp_(*executed.warp), frame_(*executed.frame), lanes_(lanes), log_(log) {}

    void bind(std::span<const SiteFacts::Binding> bindings);
    // Forgets the variables whose scope has ended. `from` is null for lanes that have only just started.
    void move(const Place* from, const Place& to);
    // After a store that may have reached a variable.
    void read_memory(const Place& place);

private:
    void read(const Variable& variable, machine::RowId row);
    void fill(const Variable& variable, Value::State state, std::uint64_t bits = 0);
    machine::RowId on_stack(const Variable& variable, machine::RowId row) const;

    const machine::Warp& warp_;
    const machine::Frame& frame_;
    machine::Mask lanes_;
    StepLog& log_;
};

}  // namespace warpbook::simulator::tracing
