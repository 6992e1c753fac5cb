// Allocating and freeing, at once or as work for a stream. All of these refuse what a GPU refuses.
#pragma once

#include "simulator/runtime/call.hpp"

namespace warpbook::simulator::runtime {

// On the call's device. Null for no bytes.
machine::Region* allocate_region(Call& call, void** pointer, machine::Region::Kind kind, __uint128_t bytes);
// The allocation that starts at the pointer, which must be of a kind that this call frees.
machine::Region& to_be_freed(const Call& call, const void* pointer, bool frees_pinned);
void release_region(const Call& call, machine::Region& region);

// The address is known at once, and the memory is there when the work has run. Nothing for no bytes.
std::optional<Work> prepare_allocation(Call& call, void** pointer, std::size_t bytes, Pool& pool,
                                       bool in_graph);
Work prepare_free(const Call& call, const void* pointer, bool in_graph);

}  // namespace warpbook::simulator::runtime
