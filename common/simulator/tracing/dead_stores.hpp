// Even a debug build leaves out an assignment whose value is never used, and its debug information does not
// say so. The variable would seem to keep its old value.
#pragma once

#include <set>
#include <span>
#include <string>

namespace warpbook::simulator::tracing {

// Whether a line that has no code assigns to the variable, after the last line with code that mentions it.
// `lines_with_code` are those of its scope, and count from 1.
bool has_dead_store(std::string_view variable, int declared_at, std::span<const std::string> source,
                    const std::set<int>& lines_with_code);

}  // namespace warpbook::simulator::tracing
