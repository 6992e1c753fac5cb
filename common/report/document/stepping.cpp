#include "report/document/stepping.hpp"

#include <algorithm>

#include "base/words.hpp"

namespace warpbook::report {
namespace {

// As a finding writes it: "5", or "(3, 4)".
std::string block_name(const Trace& trace) {
    const auto [x, y, z] = trace.block_index;
    const bool has_z = z > 0 || trace.grid[2] > 1;
    if (!has_z && y == 0 && trace.grid[1] == 1) return std::to_string(x);
    return "(" + std::to_string(x) + ", " + std::to_string(y) + (has_z ? ", " + std::to_string(z) : "") + ")";
}

}  // namespace

std::vector<std::string> notes_on_stepping(const Stepping& stepping) {
    std::vector<std::string> notes;
    for (const auto& trace : stepping.traces) {
        if (!trace->steps.empty()) continue;
        notes.push_back("Block " + block_name(*trace) + " of launch " + grouped(trace->launch) + " (" +
                        trace->kernel + ") cannot be stepped through. " + trace->ending);
    }
    return notes;
}

std::vector<std::string> notes_on_choice(const Diagram& diagram, const StepChoice& choice) {
    std::vector<std::string> notes = notes_on_stepping(diagram.stepping);
    if (!choice.is_made() ||
        std::ranges::any_of(diagram.stepping.traces, [](const auto& trace) { return trace->is_chosen; }))
        return notes;
    const std::int64_t launches = diagram.threads.launches_in_all;
    notes.push_back(choice.launch == 0
                        ? "--block had no effect, since no kernel can be stepped through."
                        : "There is no launch " + grouped(choice.launch) + " to step through: the run made " +
                              grouped(launches) + (launches == 1 ? " launch." : " launches."));
    return notes;
}

}  // namespace warpbook::report
