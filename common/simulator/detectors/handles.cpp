#include "simulator/detectors/handles.hpp"

#include <fmt/format.h>

#include <set>

#include "simulator/wording/wording.hpp"

namespace warpbook::simulator::detectors {
namespace {

std::size_t fewest_that_leak(const HandleKind& kind) {
    return kind.holds_memory ? 1 : 3;
}

const void* call_of(const machine::HostStack& stack) {
    return stack.empty() ? nullptr : stack.front();
}

}  // namespace

Creation Handles::created(const void* handle, HandleKind kind, const machine::HostStack& stack,
                          const void* variable) {
    live_.emplace(handle, Live{kind, stack, variable});
    return {stack, live_by_call_[call_of(stack)]++};
}

void Handles::destroyed(const void* handle) {
    if (const auto entry = live_.extract(handle)) --live_by_call_[call_of(entry.mapped().stack)];
}

std::optional<report::Finding> Handles::find_leak(Sources& sources, bool program_has_ended) const {
    // By call rather than by line, since one line may make a start event and a stop event.
    std::map<std::pair<const void*, int>, std::vector<const Live*>> piles;
    for (const auto& [handle, live] : live_) {
        if (live_by_call_.at(call_of(live.stack)) < fewest_that_leak(live.kind)) continue;
        const int line = sources.position(live.stack).line;
        if (line != 0) piles[{call_of(live.stack), line}].push_back(&live);
    }
    for (const auto& [call, pile] : piles) {
        std::set<const void*> variables;
        for (const Live* live : pile) variables.insert(live->variable);
        const HandleKind& kind = pile.front()->kind;
        if (pile.size() < fewest_that_leak(kind) || (!program_has_ended && variables.size() == pile.size()))
            continue;
        const report::Position where = sources.position(pile.front()->stack);
        if (kind.holds_memory) {
            return report::Finding{
                report::Kind::leak, fmt::format("A {} is never destroyed", kind.noun), where,
                fmt::format("This line creates a {} that nothing destroys{}. Give it to {} when you are done "
                            "with it.",
                            kind.noun, pile.size() > 1 ? ", each time that it runs" : "", kind.destroyer)};
        }
        return report::Finding{
            report::Kind::leak, fmt::format("{}s are never destroyed", capitalized(kind.noun)), where,
            fmt::format("This line creates {} {}s that nothing destroys. Each needs its {}, or create them "
                        "once and use them again.",
                        pile.size(), kind.noun, kind.destroyer)};
    }
    return std::nullopt;
}

}  // namespace warpbook::simulator::detectors
