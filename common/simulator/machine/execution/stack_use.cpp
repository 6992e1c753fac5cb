#include "simulator/machine/execution/stack_use.hpp"

#include <algorithm>

namespace warpbook::simulator::machine {

bool StackUse::enter(const Frame& frame, const ptx::Function& function) {
    if (!known_.contains(&frame)) {
        const auto caller = known_.find(frame.caller);
        Recursion recursion = caller == known_.end() ? Recursion{} : caller->second;
        if (const std::uint64_t bytes = bytes_added_by(frame, function); bytes > 0)
            recursion = {function.name, recursion.calls + 1, recursion.bytes + bytes};
        known_[&frame] = recursion;
        if (recursion.bytes > deepest_.bytes) deepest_ = recursion;
    }
    return deepest_.bytes <= limit_.bytes;
}

std::uint64_t StackUse::bytes_added_by(const Frame& frame, const ptx::Function& function) const {
    const Frame* outer = frame.caller;
    while (outer && outer->function != frame.function) outer = outer->caller;
    const auto resources = outer ? limit_.resources_of(function.name) : std::nullopt;
    if (!resources) return 0;
    const Function& caller = *frame.caller->function;
    const auto call = caller.calls.begin() + caller.code[frame.called_at].call;
    const auto is_direct = [&](const Call& one) { return one.callee.function == &function; };
    if (outer != frame.caller || !is_direct(*call)) return resources->frame_bytes;
    // It is a function's last calls of itself that the optimiser turns into a loop.
    const std::size_t earlier = std::count_if(caller.calls.begin(), call, is_direct);
    return earlier < resources->calls_of_itself ? resources->frame_bytes : 0;
}

}  // namespace warpbook::simulator::machine
