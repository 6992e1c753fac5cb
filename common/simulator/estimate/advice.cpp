// Tries each mending in the model, and keeps those that pay.
#include "simulator/estimate/mendings.hpp"

namespace warpbook::simulator::estimate {
namespace {

constexpr std::size_t most_lines_of_a_mending = 2;
constexpr std::size_t most_advice = 5;

}  // namespace

void Mending::add(Line line) {
    const auto known = std::ranges::find(lines, line.where, &Line::where);
    if (known == lines.end()) return lines.push_back(std::move(line));
    known->weight += line.weight;
}

std::vector<report::Advice> advice_for(const Launched& launch) {
    const double overhead = launch.card.kernel_us * 1e-6;
    const double seconds = time_of(launch.cached.load, launch.card).seconds;
    std::vector<Mending> mendings = mend_memory(launch);
    std::ranges::move(mend_arithmetic(launch), std::back_inserter(mendings));
    // So short a kernel has too little work for any shape.
    if (seconds > 2 * overhead) std::ranges::move(mend_shape(launch), std::back_inserter(mendings));

    std::vector<report::Advice> advice;
    for (Mending& mending : mendings) {
        const double gain = (seconds + overhead) / (time_of(mending.load, launch.card).seconds + overhead);
        if (gain < mending.least_gain) continue;
        std::ranges::stable_sort(mending.lines, std::greater{}, &Mending::Line::weight);
        mending.lines.resize(std::min(mending.lines.size(), most_lines_of_a_mending));
        for (const Mending::Line& line : mending.lines) {
            // A line of a library's header is not the user's to mend.
            if (line.where.line > 0 && line.weight >= 0.25 * mending.lines.front().weight)
                advice.push_back({line.topic, line.where, line.text, gain});
        }
    }
    std::ranges::stable_sort(advice, std::greater{}, &report::Advice::gain);
    advice.resize(std::min(advice.size(), most_advice));
    return advice;
}

}  // namespace warpbook::simulator::estimate
