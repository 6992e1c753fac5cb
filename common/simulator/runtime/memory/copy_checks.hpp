// Checks what a copy or a fill is given: its pointers (endpoints.cpp, overlap.cpp), and its widths and
// pitches (pitches.cpp).
#pragma once

#include "simulator/runtime/memory/transfers.hpp"

namespace warpbook::simulator::runtime {

// The kind must agree with where the two pointers point.
void check_direction(const Call& call, std::uint64_t to, std::uint64_t from, cudaMemcpyKind kind);

// Reports a copy that writes bytes which it also reads.
void check_overlap(const Call& call, const Placement& to, const Placement& from, const Box& box);

// The address must be one that the GPU can reach.
void require_reachable(const Call& call, std::uint64_t address);

// The live region that holds the whole box, or null for pageable memory that does as far as is known.
const machine::Region* resolve_endpoint(const Call& call, const Placement& placement, const Box& box,
                                        Direction direction);

// `side` is "source's" or "destination's".
void require_room_in_row(const Call& call, const Placement& placement, std::uint64_t width,
                         std::string_view side, cudaError_t error);

// Speaks up where a legal call does not fit the rows of a pitched allocation.
void compare_with_rows(const Call& call, const machine::Region* region, const Placement& placement,
                       const Box& box);

struct VolumeCopy {
    Placement to{};
    Placement from{};
    Box box{};  // If it is empty, the rest is not filled in.
};

VolumeCopy volume_copy(const Call& call, const cudaMemcpy3DParms* parameters);

}  // namespace warpbook::simulator::runtime
