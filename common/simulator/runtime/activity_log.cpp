#include "simulator/runtime/activity_log.hpp"

#include <utility>

#include "simulator/interface/drawing.hpp"

namespace warpbook::simulator::runtime {

void ActivityLog::start_drawing() {
    log_ = {.drawing = true};
    map_touches();
}

bool ActivityLog::logs_steps() const {
    return log_.counting || (log_.drawing && log_.activity.steps.size() < most_drawn_steps);
}

Activity ActivityLog::stop(wording::Sources& sources) {
    Log log = std::exchange(log_, {});
    std::vector<machine::HostStack> stacks = log.launch_stacks;
    stacks.insert(stacks.end(), log.call_stacks.begin(), log.call_stacks.end());
    stacks.insert(stacks.end(), log.step_stacks.begin(), log.step_stacks.end());
    sources.prepare(stacks);
    auto stack = stacks.begin();
    for (LaunchCount& launch : log.activity.launches) launch.where = sources.position(*stack++);
    for (CallCount& call : log.activity.calls) call.where = sources.position(*stack++);
    std::map<const wording::StreamName*, std::string> labels;
    auto stream = log.step_streams.begin();
    for (Step& step : log.activity.steps) {
        step.where = sources.position(*stack++);
        const auto [label, is_new] = labels.try_emplace(*stream++);
        if (is_new && label->first) label->second = wording::stream_label(sources, *label->first);
        step.stream = label->second;
    }
    return std::move(log.activity);
}

std::uint64_t ActivityLog::bytes_changed(machine::Memory& memory) {
    if (!follows_values()) return 0;
    std::uint64_t bytes = 0;
    for (const machine::Region& region : memory.regions()) {
        if (region.freed || region.labelled || !region.host_visible()) continue;
        const std::size_t hash =
            std::hash<std::string_view>{}({reinterpret_cast<const char*>(region.data), region.bytes});
        const auto [known, is_new] = hashes_.try_emplace(&region, hash);
        if (is_new) region.detect_host_writes(0, region.bytes);
        const bool was_filled = is_new && region.marks[0] != machine::unwritten;
        if (was_filled || std::exchange(known->second, hash) != hash) bytes += region.bytes;
    }
    return bytes;
}

void ActivityLog::add(LaunchCount launch, const machine::HostStack& stack) {
    constexpr std::size_t most_mapped_launches = 16;
    if (!log_.counting) return;
    launch.mapped =
        maps_touches_ && (launch.has_finding || log_.activity.launches.size() < most_mapped_launches);
    if (!launch.mapped) launch.maps.clear();
    log_.activity.launches.push_back(std::move(launch));
    log_.launch_stacks.push_back(stack);
}

void ActivityLog::add(CallCount call, const machine::HostStack& stack) {
    if (!log_.counting) return;
    log_.activity.calls.push_back(std::move(call));
    log_.call_stacks.push_back(stack);
}

void ActivityLog::add(Step step, const machine::HostStack& stack, const wording::StreamName* stream) {
    if (!logs_steps()) return;
    log_.activity.steps.push_back(std::move(step));
    log_.step_stacks.push_back(stack);
    log_.step_streams.push_back(stream);
}

void ActivityLog::add_replayed(LaunchCount launch, const machine::HostStack& stack) {
    std::vector<LaunchCount>& launches = log_.activity.launches;
    if (launches.empty() || launches.back().number != launch.number) {
        launches.emplace_back();
        log_.launch_stacks.push_back(stack);
    }
    launches.back() = std::move(launch);
}

void ActivityLog::add(report::Trace trace) {
    auto& traces = log_.activity.traces;
    const auto same = std::ranges::find_if(traces, [&](const auto& other) {
        return other->launch == trace.launch && other->block_index == trace.block_index;
    });
    if (same != traces.end() && !trace.steps.empty()) {
        trace.is_chosen = (*same)->is_chosen;
        traces.erase(same);
    }
    traces.push_back(std::make_shared<const report::Trace>(std::move(trace)));
}

}  // namespace warpbook::simulator::runtime
