#include "simulator/detectors/leaks.hpp"

#include <algorithm>
#include <set>

namespace warpbook::simulator::detectors {
namespace {

using wording::MemoryLeak;

std::size_t fewest_that_leak(const HandleKind& kind) {
    return kind.holds_memory ? 1 : 3;
}

const void* call_of(const machine::HostStack& stack) {
    return stack.empty() ? nullptr : stack.front();
}

}  // namespace

std::optional<report::Finding> find_memory_leak(
    wording::Sources& sources, machine::Memory& memory,
    const std::function<bool(const machine::Region&)>& is_pooled) {
    using machine::Region;
    const auto is_left = [](const Region& region) {
        return !region.freed && !region.labelled && !region.awaits_graph && !region.allocated_at.empty() &&
               region.kind != Region::Kind::registered;
    };
    std::vector<machine::HostStack> stacks;
    for (const Region& region : memory.regions()) {
        if (is_left(region)) stacks.push_back(region.allocated_at);
    }
    sources.prepare(stacks);

    std::vector<MemoryLeak> leaks;
    for (const Region& region : memory.regions()) {
        if (!is_left(region)) continue;
        const report::Position where = sources.position(region.allocated_at);
        auto leak = std::ranges::find(leaks, where, &MemoryLeak::where);
        if (leak == leaks.end()) leak = leaks.insert(leak, {where, &region, 0, 0});
        ++leak->times;
        leak->bytes += static_cast<std::int64_t>(region.bytes);
    }
    if (leaks.empty()) return std::nullopt;

    const MemoryLeak& worst = *std::ranges::max_element(leaks, {}, &MemoryLeak::times);
    return wording::explain_memory_leak(sources, worst, is_pooled(*worst.first), leaks);
}

wording::Creation LiveHandles::created(const void* handle, HandleKind kind, const machine::HostStack& stack,
                                       const void* variable) {
    live_.emplace(handle, Live{kind, stack, variable});
    return {stack, live_by_call_[call_of(stack)]++};
}

void LiveHandles::destroyed(const void* handle) {
    if (const auto entry = live_.extract(handle)) --live_by_call_[call_of(entry.mapped().stack)];
}

std::optional<report::Finding> LiveHandles::find_leak(wording::Sources& sources,
                                                      bool program_has_ended) const {
    // By call rather than by line, since one line may make a start event and a stop event.
    std::map<std::pair<const void*, int>, std::vector<const Live*>> groups;
    for (const auto& [handle, live] : live_) {
        if (live_by_call_.at(call_of(live.stack)) < fewest_that_leak(live.kind)) continue;
        const int line = sources.position(live.stack).line;
        if (line != 0) groups[{call_of(live.stack), line}].push_back(&live);
    }
    for (const auto& [call, group] : groups) {
        std::set<const void*> variables;
        for (const Live* live : group) variables.insert(live->variable);
        const Live& first = *group.front();
        if (group.size() >= fewest_that_leak(first.kind) &&
            (program_has_ended || variables.size() < group.size()))
            return wording::explain_handle_leak(first.kind, group.size(), sources.position(first.stack));
    }
    return std::nullopt;
}

}  // namespace warpbook::simulator::detectors
