#include "simulator/runtime/activity_log.hpp"

#include <algorithm>
#include <utility>

#include "simulator/interface/drawing.hpp"

namespace warpbook::simulator::runtime {
namespace {

// A page must stay small, and so must what goes through the channel.
constexpr std::size_t most_bytes_of_traces = std::size_t{4} << 20;

// About as many as its JSON has.
std::size_t bytes_of(const report::Trace& trace) {
    std::size_t bytes = 0;
    for (const report::Trace::Place& place : trace.places)
        bytes += 50 + place.where.file.size() + 4 * (place.variables.size() + place.hidden.size());
    for (const report::Trace::Track& track : trace.tracks) bytes += 100 + 12 * track.members.size();
    for (const report::Trace::Step& step : trace.steps) {
        bytes += 32;
        for (const report::Trace::Change& change : step.changes)
            bytes += 14 + change.values.size() + change.count;
        for (const report::Trace::Access& access : step.accesses) bytes += 26 + 5 * access.cells.size();
    }
    return bytes;
}

// Those that were asked for, or show a mistake, are the last to go.
void keep_within_bounds(std::vector<std::shared_ptr<const report::Trace>>& traces) {
    const auto is_needed = [](const auto& trace) { return trace->is_chosen || !trace->finding.empty(); };
    std::stable_partition(traces.begin(), traces.end(), is_needed);
    std::size_t room = most_bytes_of_traces;
    for (auto& trace : traces) {
        if (const std::size_t bytes = bytes_of(*trace); bytes <= room) {
            room -= bytes;
        } else if (is_needed(trace)) {
            trace = std::make_shared<const report::Trace>(
                report::Trace{.kernel = trace->kernel,
                              .launch = trace->launch,
                              .grid = trace->grid,
                              .block = trace->block,
                              .block_index = trace->block_index,
                              .is_chosen = trace->is_chosen,
                              .ending = "Its steps do not fit on the page.",
                              .finding = trace->finding});
        } else {
            trace.reset();
        }
    }
    std::erase(traces, nullptr);
}

}  // namespace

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
    keep_within_bounds(traces);
}

}  // namespace warpbook::simulator::runtime
