#include "simulator/interface/drawing.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace warpbook::simulator {
namespace {

using Operation = report::Timeline::Operation;

constexpr std::size_t most_diagramed_launches = 3;
constexpr std::size_t most_diagramed_lines = 16;

double excess_of(std::int64_t transactions, std::int64_t ideal, std::int64_t requests = 1) {
    return static_cast<double>(transactions - ideal) / static_cast<double>(requests);
}

// The maps know the names of the answer's own allocations too. Empty unless just one of those fits.
std::string buffer_name(const AccessCount& access, const LaunchCount& launch) {
    if (!access.buffer.empty()) return access.buffer;
    std::vector<std::string> names;
    for (const report::TouchMap& map : launch.maps) {
        const bool is_labelled =
            !map.buffer.empty() && std::ranges::count(launch.accesses, map.buffer, &AccessCount::buffer) > 0;
        if (!is_labelled && map.verb == verb_of(access.direction) &&
            std::ranges::count(map.lines, access.where) > 0)
            names.push_back(map.buffer);
    }
    return names.size() == 1 && launch.maps_left_out == 0 ? names.front() : "";
}

// The instructions of one line that do the same to one buffer count as one. The most wasteful come first.
std::vector<report::LineCost> costs_by_line(const Activity& activity) {
    std::vector<report::LineCost> lines;
    std::vector<double> worst_excess;
    std::vector<std::string> names;
    for (const LaunchCount& launch : activity.launches) {
        for (const AccessCount& access : launch.accesses) {
            if (access.space != Space::global && access.space != Space::shared) continue;
            const report::Verb verb = verb_of(access.direction);
            std::size_t index = 0;
            while (index < lines.size() &&
                   !(lines[index].where == access.where && lines[index].verb == verb &&
                     lines[index].worst.unit == access.worst.unit &&
                     lines[index].worst.buffer == access.buffer))
                ++index;
            if (index == lines.size()) {
                lines.push_back({access.where, verb});
                worst_excess.push_back(-1);
                names.push_back(buffer_name(access, launch));
            }
            report::LineCost& line = lines[index];
            line.requests += access.requests;
            line.transactions += access.transactions;
            line.ideal_transactions += access.ideal_transactions;
            const double excess = excess_of(access.transactions, access.ideal_transactions, access.requests);
            if (excess <= worst_excess[index]) continue;
            worst_excess[index] = excess;
            line.worst = access.worst;
        }
    }
    for (std::size_t index = 0; index < lines.size(); ++index) lines[index].worst.buffer = names[index];
    std::stable_sort(lines.begin(), lines.end(), [](const auto& one, const auto& other) {
        return excess_of(one.transactions, one.ideal_transactions) >
               excess_of(other.transactions, other.ideal_transactions);
    });
    return lines;
}

Operation doing_of(const Step& step) {
    if (step.kind == Step::Kind::kernel) return Operation::kernel;
    if (step.kind == Step::Kind::upload) return Operation::upload;
    return step.kind == Step::Kind::download ? Operation::download : Operation::other;
}

std::string label_of(const Step& step) {
    return step.where.line > 0 ? step.what + ", line " + std::to_string(step.where.line) : step.what;
}

}  // namespace

std::vector<report::LaunchDiagram> launches_to_draw(const Activity& activity) {
    std::vector<report::LaunchDiagram> drawn;
    const auto take = [&](const auto& is_wanted) {
        std::int64_t number = 0;
        for (const LaunchCount& launch : activity.launches) {
            number = launch.number != 0 ? launch.number : number + 1;
            if (std::ranges::count(drawn, number, &report::LaunchDiagram::number) > 0) continue;
            if (drawn.size() == most_diagramed_launches || !launch.mapped || !is_wanted(launch)) continue;
            drawn.push_back({launch.kernel, launch.where, number, launch.grid, launch.block, launch.cut_short,
                             launch.maps, static_cast<std::int64_t>(launch.maps_left_out),
                             launch.is_partial});
        }
    };
    take([](const LaunchCount& launch) { return launch.has_finding || launch.is_chosen; });
    take([&](const LaunchCount& launch) {
        return std::ranges::count(drawn, launch.kernel, &report::LaunchDiagram::kernel) == 0;
    });
    take([](const LaunchCount&) { return true; });
    return drawn;
}

report::Diagram::Costs costs_to_draw(const Activity& activity, const std::string& input, bool optimised) {
    std::vector<report::LineCost> lines = costs_by_line(activity);
    const std::size_t kept = std::min(lines.size(), most_diagramed_lines);
    const auto left_out = static_cast<std::int64_t>(lines.size() - kept);
    lines.resize(kept);
    return {input, optimised, left_out, std::move(lines)};
}

report::Timeline timeline_to_draw(std::span<const Step> steps, std::span<const TimeSlot> slots,
                                  double length) {
    report::Timeline timeline;
    if (length == 0) return timeline;

    std::map<std::uint32_t, std::size_t> row_of_lane;
    report::Timeline::Row host{"host"};
    double host_time = 0;
    int branches = 0;
    for (std::size_t index = 0; index < steps.size(); ++index) {
        const Step& step = steps[index];
        const double begin = slots[index].begin / length;
        const double end = slots[index].end / length;
        const bool blocks = step.kind == Step::Kind::host_wait || (is_transfer(step) && step.pageable);
        if (blocks && end > host_time)
            host.bars.push_back({Operation::waiting, std::exchange(host_time, end), end, label_of(step)});
        if (!is_work(step)) continue;
        const auto [row, is_new] = row_of_lane.try_emplace(step.id.lane, timeline.rows.size());
        if (is_new) {
            const bool in_graph = step.stream_kind == Step::StreamKind::graph_branch;
            timeline.rows.push_back({in_graph ? "graph, branch " + std::to_string(++branches) : step.stream});
        }
        timeline.rows[row->second].bars.push_back({doing_of(step), begin, end, label_of(step)});
    }
    // Waiting once, for everything, is no news.
    const auto last_work = std::find_if(steps.rbegin(), steps.rend(), is_work);
    if (std::any_of(last_work, steps.rend(),
                    [](const Step& step) { return step.kind == Step::Kind::host_wait; }))
        timeline.rows.insert(timeline.rows.begin(), std::move(host));
    return timeline;
}

}  // namespace warpbook::simulator
