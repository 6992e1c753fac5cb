#include "harness/session/diagram_collector.hpp"

#include <algorithm>
#include <cmath>

#include "harness/rules/activity_facts.hpp"
#include "harness/rules/schedule.hpp"

namespace warpbook::harness {
namespace {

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

// A case that has the block which the user has chosen beats all that lack it.
double merit_of_traces(const simulator::Activity& activity) {
    double merit = 0;
    for (const auto& trace : activity.traces) {
        const double worth = trace->steps.empty() ? 1 : trace->is_chosen ? 2000 : 1000;
        merit = std::max(merit, worth + legibility(activity));
    }
    return merit;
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

    if (costs_.yields_to(rank, static_cast<double>(total_of(activity, {}).requests)))
        diagram_.costs = costs_to_draw(activity, input, diagram_.costs.optimised);

    if (stepping_.yields_to(rank == Rank::broke_a_rule ? Rank::ordinary : rank, merit_of_traces(activity)))
        diagram_.stepping = {input, activity.traces};

    // Optimised code does not tell how many bytes a kernel moves, which is its length in the model.
    const std::span<const Step> steps = activity.steps;
    const auto work = static_cast<double>(std::count_if(steps.begin(), steps.end(), is_work));
    if (!diagram_.costs.optimised &&
        streams_.yields_to(rank, work > 0 ? work + legibility(activity) / 200 : 0)) {
        const std::size_t kept = std::min(steps.size(), simulator::most_drawn_steps);
        diagram_.streams = {input, kept < steps.size() || rank == Rank::was_stopped,
                            timeline_of(StepOrder(steps.first(kept)))};
    }
}

}  // namespace warpbook::harness
