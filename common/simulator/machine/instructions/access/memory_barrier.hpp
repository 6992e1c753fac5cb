// What a bulk copy needs of an mbarrier.
#pragma once

#include "simulator/machine/execution/warp.hpp"

namespace warpbook::simulator::machine {

inline constexpr int barrier_bytes = 8;

// The barrier lies at this offset of a shared array.
void deliver_bytes(Warp& warp, const Op& op, int lane, Region& region, std::uint64_t offset,
                   std::uint32_t bytes);

}  // namespace warpbook::simulator::machine
