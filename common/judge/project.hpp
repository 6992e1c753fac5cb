// Runs a command, such as make or python, under which nvcc builds for the simulator. All the programs that it
// starts there get one verdict.
#pragma once

#include "base/process.hpp"
#include "report/record/result.hpp"
#include "toolchain/stand_in/toolkit.hpp"

namespace warpbook::judge {

// The command has this process's input, output and folder. `cpu_seconds` is for each process, and 0 for no
// limit.
report::Result run_project_command(const toolchain::StandInToolkit& toolkit, const Arguments& arguments,
                                   int cpu_seconds);

}  // namespace warpbook::judge
