// Builds a user's own program, with its own `main`, and runs it in the simulator or on the GPU. For MEX
// files, the program is Octave.
#pragma once

#include <functional>

#include "judge/simulation.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/gpu.hpp"

namespace warpbook::judge {

struct ProgramRun {
    toolchain::ProgramBuild build{};
    Arguments arguments{};
    Simulation simulation{};
    std::optional<toolchain::Gpu> gpu{};     // To run on, in place of the simulator.
    std::function<void()> on_start = [] {};  // Called when compiling is done, before the program prints.
};

// The program has this process's input, output and folder. Throws only Interrupted, and not once the program
// has started.
report::Result run_program(const toolchain::Toolchain& toolchain, ProgramRun run);

}  // namespace warpbook::judge
