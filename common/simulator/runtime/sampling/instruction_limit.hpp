// Ends a process whose kernels would take too long: see Probe::limit_instructions.
#pragma once

#include <memory>

#include "simulator/machine/execution/launch.hpp"

namespace warpbook::simulator::runtime {

// Without a finding.
[[noreturn]] void end_inconclusively();

// Takes the launch's instructions from `left`, and ends the process as soon as it is clear that they will not
// do.
std::unique_ptr<machine::Observer> meter_instructions(const machine::Launch& launch, std::uint64_t& left);

}  // namespace warpbook::simulator::runtime
