// How `run` and `exec` start a user's programs in the simulator, and what they make of the way that those
// end.
#pragma once

#include "base/process.hpp"
#include "report/record/card_constants.hpp"
#include "report/record/result.hpp"

namespace warpbook::judge {

struct Simulation {
    int cpu_seconds = 600;  // For each process, with a launch on all cores counted once; 0 for no limit.
    bool is_unchecked = false;
    bool shows_progress = false;
    bool profiles = false;
    bool draws = false;  // Gives the result its diagram, for a page.
    report::StepChoice step_choice{};
    std::optional<report::CardConstants> card{};

    bool is_on_hopper() const;
    // It has this process's input, output and folder.
    Command command(Arguments arguments) const;
    // Call it once the result has all that the simulator has said.
    void conclude(report::Result& result, const Outcome& outcome) const;
};

}  // namespace warpbook::judge
