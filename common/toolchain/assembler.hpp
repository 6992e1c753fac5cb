// What only the assembler knows of optimised device code: its registers, its stack and its constant memory.
#pragma once

#include <string>
#include <string_view>

#include "report/record/finding.hpp"
#include "toolchain/source.hpp"

namespace warpbook::toolchain {

// In the format of simulator::settings::resources. `log` is that of ptxas -v, and `object` has the PTX in it.
std::string resources_in(std::string_view log, std::string_view object);

// In the same format: the PTX that is in the object.
std::string optimised_code_in(std::string_view object);

// The log without the lines that ptxas -v adds.
std::string without_resource_lines(std::string_view log);

inline constexpr report::Cause too_many_constants = "compile-error/constant-memory-size";

// Gives a finding of that cause its line and its advice. With the `ptx`, the largest variable is blamed.
void explain_constant_overflow(report::Finding& finding, const Source& source, std::string_view ptx);

}  // namespace warpbook::toolchain
