// The program's variables on the host, in static storage and on the stack, from its own debug information.
// Only code that was built for detecting is described: there each variable keeps one place.
#pragma once

#include "simulator/wording/copies.hpp"

namespace warpbook::simulator::runtime {

// The variable that the address lies in, if it is static or belongs to a call that this thread is in.
std::optional<wording::HostVariable> host_variable_at(std::uint64_t address);

// That variable, or else the heap block.
std::optional<wording::KnownBuffer> host_buffer_at(std::uint64_t address);

// A variable of a call in progress.
struct StackSlot {
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;
};

// The local variables of the call that this thread is making from `return_address`, in scope or not.
std::vector<StackSlot> local_variables_of(std::uint64_t return_address);

}  // namespace warpbook::simulator::runtime
