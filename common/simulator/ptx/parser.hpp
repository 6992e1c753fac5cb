// Turns PTX text into a Module, and a function's text into its Body. Both throw ParseError.
#pragma once

#include <string_view>

#include "simulator/ptx/module.hpp"

namespace warpbook::simulator::ptx {

Module parse_module(std::string_view text);
Body parse_body(const Function& function);

// It reads only the first lines.
bool is_for_hopper(std::string_view text);

}  // namespace warpbook::simulator::ptx
