// Finds the debug information in an ELF file.
#pragma once

#include <string>

#include "simulator/ptx/dwarf.hpp"

namespace warpbook::simulator::runtime {

// The file stays mapped for good. A section that is missing or compressed is empty.
ptx::dwarf::Sections map_debug_sections(const std::string& path);

}  // namespace warpbook::simulator::runtime
