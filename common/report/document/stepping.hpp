// Why a block that was asked for, or that has a mistake, cannot be stepped through.
#pragma once

#include <string>
#include <vector>

#include "report/record/diagram.hpp"

namespace warpbook::report {

// A sentence or two for each trace that has no steps.
std::vector<std::string> notes_on_stepping(const Stepping& stepping);

// Those, and one if the chosen launch or block was never come to.
std::vector<std::string> notes_on_choice(const Diagram& diagram, const StepChoice& choice);

}  // namespace warpbook::report
