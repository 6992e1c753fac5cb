// The phrases that findings share: threads, lanes and lines, named as the source names them.
#pragma once

#include <string>
#include <vector>

#include "simulator/machine/execution/launch.hpp"
#include "simulator/wording/source_lines/sources.hpp"

namespace warpbook::simulator::wording {

std::string capitalized(std::string text);

// "5", "(3, 4)" or "(3, 4, 1)", by how many dimensions the extent has.
std::string index_in(std::uint64_t number, const machine::Extent& extent);
// "256" or "16 × 16"
std::string dimensions(const machine::Extent& extent);
// "thread (3, 4) of block 2"
std::string thread_name(machine::Thread thread, const machine::Extent& grid, const machine::Extent& block);
// "warp 1 of block 2"
std::string warp_name(machine::Thread thread, const machine::Extent& grid);
// "lane 3", "lanes 0-15, 20"
std::string lane_list(machine::Mask lanes);
// "line 7", or "line 7 of util.cuh" as seen from another file.
std::string line_name(const report::Position& line, const report::Position& seen_from);

// "Out-of-bounds read" or "Out-of-bounds write"
const char* out_of_bounds_title(Direction direction);

// For a finding about a call on the host, which fills in its own position.
report::Finding finding_for_call(report::Cause cause, std::string title, std::string message,
                                 std::vector<report::Related> related = {});

// A part of a message that settles what the finding's cause is.
struct Explanation {
    report::Cause cause;
    std::string text{};
};

}  // namespace warpbook::simulator::wording
