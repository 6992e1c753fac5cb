// How a warp's lanes enter a function, and return from it.
#include <algorithm>
#include <atomic>

#include "simulator/machine/execution/warp.hpp"
#include "simulator/machine/instructions/arithmetic/non_finite.hpp"
#include "simulator/machine/memory/addresses.hpp"

namespace warpbook::simulator::machine {

// Lanes that call another function than the first does are left for later.
Frame& Warp::find_callee(Path& path, const Op& op) {
    Frame& caller = *path.frame;
    Definition definition = caller.function->calls[op.call].callee;
    const std::atomic_ref known(caller.callees[op.call]);
    Frame* callee = known.load(std::memory_order_acquire);
    if (!definition.function) {
        const Operand& pointer = op.in[0];
        require_defined(pointer, Use::branch, op, path.lanes);
        const auto address_in = [&](int lane) { return registers.read(pointer.row, lane, 8).value; };
        const std::uint64_t address = address_in(first_lane(path.lanes));
        const Mask others = path.lanes & lanes_where([&](int lane) { return address_in(lane) != address; });
        suspend({others, path.frame, path.next});
        path.lanes &= ~others;
        const auto found = launch.program.loader().function_at(address);
        if (!found) halt(Halt::bad_function, op, path.lanes);
        definition = *found;
    }
    if (!callee) {
        // Decoding may load variables into the memory that other workers use.
        if (!launch.program.function(definition)) launch.require_serial();
        callee = &launch.program.callee(caller, path.next, definition);
        if (caller.function->calls[op.call].callee.function) known.store(callee, std::memory_order_release);
    }
    if (launch.stack && !launch.stack->enter(*callee, *definition.function))
        halt(Halt::stack_overflow, op, path.lanes);
    return *callee;
}

void Warp::call(Path& path, const Op& op) {
    const Frame& caller = *path.frame;
    if (caller.depth + 1 >= addresses::deepest_call) halt(Halt::stack_overflow, op, path.lanes);
    Frame& callee = find_callee(path, op);
    open_frame(callee, path.lanes);
    const auto& arguments = caller.function->calls[op.call].arguments;
    const auto& parameters = callee.function->parameters;
    for (std::size_t i = 0; i < std::min(parameters.size(), arguments.size()); ++i) {
        registers.copy(parameters[i].first, arguments[i].first.in_frame_at(caller.base),
                       std::min(parameters[i].count, arguments[i].count), path.lanes);
    }
    path.frame = &callee;
    path.next = 0;
}

void Warp::leave(Path& path) {
    const Frame& callee = *path.frame;
    for (const RowRange& rows : callee.function->locals) registers.define(rows.first, rows.count, path.lanes);
    path.frame = callee.caller;
    path.next = callee.called_at;
    const Call& call = path.frame->function->calls[path.op().call];
    enter(*path.frame);
    const auto& results = callee.function->results;
    for (std::size_t i = 0; i < std::min(results.size(), call.results.size()); ++i) {
        registers.copy(call.results[i].first, results[i].first.in_frame_at(callee.base),
                       std::min(results[i].count, call.results[i].count), path.lanes);
    }
    if (callee.function->locations.empty()) trace_library_call(*this, path.op(), call, path.lanes);
    ++path.next;
}

}  // namespace warpbook::simulator::machine
