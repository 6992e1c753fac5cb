// Rids a decoded function of the ops that a run need not wait for. A debug build is full of them: copies,
// repeated address arithmetic, and jumps to the next line. No access and no check is ever touched.
#pragma once

#include "simulator/machine/decoding/program.hpp"

namespace warpbook::simulator::machine {

// The ops must be ranked, and `unset_registers` known. The rows before `first_register` are variables.
void simplify(Function& function, std::uint32_t first_register, bool is_kernel);

}  // namespace warpbook::simulator::machine
