// Finds a subscript in the text of the user's statement.
#pragma once

#include "simulator/wording/source_lines/sources.hpp"

namespace warpbook::simulator::wording {

// The statement that starts at the line, without comments to the end of a line. After it come the bodies of
// the macros that it uses, if the same file defines them.
std::string statement_at(const report::Position& where);

struct SubscriptText {
    std::string element{};    // "tile[y][x + 1]"; empty if the statement has several that it could be.
    std::string subscript{};  // "x + 1"
};

// Nothing if the statement may reach the array through a pointer instead, as (&tile[0][0])[i] does.
std::optional<SubscriptText> find_subscript(std::string_view statement, const machine::Subscript& subscript,
                                            std::int64_t index);

}  // namespace warpbook::simulator::wording
