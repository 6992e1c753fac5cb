// Runs a kernel whose turn in its stream has come.
#pragma once

#include "simulator/runtime/launch/device_runtime.hpp"

namespace warpbook::simulator::runtime {

// In a whole program, a launch is first tried on all cores. Only one that may hold a mistake, or whose blocks
// talk to each other, is then run serially, with the detectors listening. So every finding comes from a
// serial run.
// What it issues itself is left in `offspring`.
Effect run_grid(Call& call, machine::Program& program, const machine::Configuration& configuration,
                Offspring& offspring);

// families.cpp: a launch from the host, with all its descendants.
Effect run_kernel(Call& call, machine::Program& program, const machine::Configuration& configuration);
// The same, for a kernel that has left this effect and these children.
Effect run_descendants(Call& call, Effect effect, Offspring offspring);

}  // namespace warpbook::simulator::runtime
