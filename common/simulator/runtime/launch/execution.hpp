// Runs a kernel whose turn in its stream has come.
#pragma once

#include "simulator/runtime/call.hpp"

namespace warpbook::simulator::runtime {

// In a whole program, a launch is first tried on all cores. Only one that may hold a mistake, or whose blocks
// talk to each other, is then run serially, with the detectors listening. So every finding comes from a
// serial run.
Effect run_kernel(Call& call, machine::Program& program, const machine::Configuration& configuration);

}  // namespace warpbook::simulator::runtime
