// Compares what a program wrote with what it should have, its numbers within a tolerance.
#pragma once

#include <optional>

#include "harness/program.hpp"

namespace warpbook::harness {

// `name` is "the output" or "the file out.txt".
std::optional<report::Finding> compare_text(const std::string& name, std::string_view got,
                                            std::string_view expected, Closeness closeness);

}  // namespace warpbook::harness
