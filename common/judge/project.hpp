// Runs a command, such as make or python, under which nvcc builds for the simulator. All the programs that it
// starts there get one verdict.
#pragma once

#include "judge/simulation.hpp"
#include "toolchain/stand_in/toolkit.hpp"

namespace warpbook::judge {

report::Result run_project_command(const toolchain::StandInToolkit& toolkit, const Arguments& arguments,
                                   const Simulation& simulation);

}  // namespace warpbook::judge
