#include "harness/session/diagram_collector.hpp"

#include <algorithm>
#include <cmath>

#include "harness/rules/activity_facts.hpp"
#include "harness/rules/schedule.hpp"

namespace warpbook::harness {
namespace {

constexpr std::size_t most_diagramed_launches = 3;
constexpr std::size_t most_diagramed_lines = 16;
constexpr std::size_t most_diagramed_steps = 400;

// Enough for several blocks and a ragged edge, and few enough to tell apart.
constexpr double legible_elements = 900;

// 0 for a case with nothing to show.
double legibility(const simulator::Activity& activity) {
    double elements = 0;
    bool several_blocks = false;
    bool padded = false;
    bool thin = false;
    for (const simulator::LaunchCount& launch : activity.launches) {
        several_blocks = several_blocks || blocks_of(launch) > 1;
        for (const report::TouchMap& map : launch.maps) {
            if (map.shared || map.touched <= elements) continue;
            elements = static_cast<double>(map.touched);
            padded = map.used_elements < map.row_elements;
            thin = map.row_elements > 0 && std::min(map.used_elements, map.elements / map.row_elements) < 8;
        }
    }
    if (elements == 0) return activity.launches.empty() ? 0 : 1;
    return 100 - std::abs(std::log2(elements / legible_elements)) + (several_blocks ? 3 : 0) +
           (padded ? 2 : 0) - (thin ? 2 : 0);
}

// The launch with the mistake, then each kernel's first, then any.
std::vector<report::LaunchDiagram> launches_to_draw(const simulator::Activity& activity) {
    std::vector<report::LaunchDiagram> drawn;
    const auto take = [&](const auto& is_wanted) {
        std::int64_t number = 0;
        for (const simulator::LaunchCount& launch : activity.launches) {
            if (std::ranges::count(drawn, ++number, &report::LaunchDiagram::number) > 0) continue;
            if (drawn.size() == most_diagramed_launches || !launch.mapped || !is_wanted(launch)) continue;
            drawn.push_back({launch.kernel, launch.where, number, launch.grid, launch.block, launch.cut_short,
                             launch.maps, static_cast<std::int64_t>(launch.maps_left_out)});
        }
    };
    using simulator::LaunchCount;
    take([](const LaunchCount& launch) { return launch.has_finding; });
    take([&](const LaunchCount& launch) {
        return std::ranges::count(drawn, launch.kernel, &report::LaunchDiagram::kernel) == 0;
    });
    take([](const LaunchCount&) { return true; });
    return drawn;
}

double excess_of(std::int64_t transactions, std::int64_t ideal, std::int64_t requests = 1) {
    return static_cast<double>(transactions - ideal) / static_cast<double>(requests);
}

// The maps know the names of the answer's own allocations too. Empty unless just one of those fits.
std::string buffer_name(const simulator::AccessCount& access, const simulator::LaunchCount& launch) {
    if (!access.buffer.empty()) return access.buffer;
    std::vector<std::string> names;
    for (const report::TouchMap& map : launch.maps) {
        const bool is_labelled =
            !map.buffer.empty() &&
            std::ranges::count(launch.accesses, map.buffer, &simulator::AccessCount::buffer) > 0;
        if (!is_labelled && map.verb == simulator::verb_of(access.direction) &&
            std::ranges::count(map.lines, access.where) > 0)
            names.push_back(map.buffer);
    }
    return names.size() == 1 && launch.maps_left_out == 0 ? names.front() : "";
}

// The instructions of one line that do the same to one buffer count as one. The most wasteful come first.
std::vector<report::LineCost> costs_by_line(const simulator::Activity& activity) {
    std::vector<report::LineCost> lines;
    std::vector<double> worst_excess;
    std::vector<std::string> names;
    for (const simulator::LaunchCount& launch : activity.launches) {
        for (const simulator::AccessCount& access : launch.accesses) {
            if (access.space != simulator::Space::global && access.space != simulator::Space::shared)
                continue;
            const report::Verb verb = simulator::verb_of(access.direction);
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

}  // namespace

bool DiagramCollector::Best::yields_to(Rank other_rank, double other_merit) {
    if (other_rank <= Rank::observed && other_merit == 0) return false;
    if (std::pair(other_rank, other_merit) <= std::pair(rank, merit)) return false;
    *this = {other_rank, other_merit};
    return true;
}

void DiagramCollector::consider(const simulator::Activity& activity, const std::string& input, Rank rank) {
    // The cases that rules observe are large: good for costs, but not for telling threads apart.
    if (threads_.yields_to(rank == Rank::observed ? Rank::ordinary : rank, legibility(activity)))
        diagram_.threads = {input, std::ssize(activity.launches), launches_to_draw(activity)};

    if (costs_.yields_to(rank, static_cast<double>(total_of(activity, {}).requests))) {
        std::vector<report::LineCost> lines = costs_by_line(activity);
        const std::size_t kept = std::min(lines.size(), most_diagramed_lines);
        const auto left_out = static_cast<std::int64_t>(lines.size() - kept);
        lines.resize(kept);
        diagram_.costs = {input, diagram_.costs.optimised, left_out, std::move(lines)};
    }

    // Optimised code does not tell how many bytes a kernel moves, which is its length in the model.
    const std::span<const Step> steps = activity.steps;
    const auto work = static_cast<double>(std::count_if(steps.begin(), steps.end(), is_work));
    if (!diagram_.costs.optimised &&
        streams_.yields_to(rank, work > 0 ? work + legibility(activity) / 200 : 0)) {
        const std::size_t kept = std::min(steps.size(), most_diagramed_steps);
        diagram_.streams = {input, kept < steps.size() || rank == Rank::was_stopped,
                            timeline_of(StepOrder(steps.first(kept)))};
    }
}

}  // namespace warpbook::harness
