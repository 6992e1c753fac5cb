// Keeps track of what the host has not written yet: its local variables, and managed and pinned memory.
#pragma once

#include "simulator/runtime/runtime.hpp"

namespace warpbook::simulator::runtime {

// A function of the program has just been entered, and called the simulator with this stack pointer.
void poison_local_variables(std::uint64_t return_address, std::uint64_t stack_pointer);
// Code has been loaded, perhaps in the place of other code.
void forget_local_variables();

// The host is about to make this access. Reports a read of managed or pinned memory that nothing has written.
void track_host_access(Runtime& runtime, const wording::HostAccess& access);

}  // namespace warpbook::simulator::runtime
