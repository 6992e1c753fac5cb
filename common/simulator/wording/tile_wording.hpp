// Puts into words what goes wrong with the tensor cores' tiles, which belong to warps and not to threads, and
// with the arguments of asynchronous copies.
#pragma once

#include "simulator/detectors/inquiry.hpp"

namespace warpbook::simulator::detectors {

inline constexpr const char* copy_alignment_advice =
    "That goes for both ends of an asynchronous copy. Where the length of a row does not allow it, copy 4 "
    "bytes at a time.";

// In unoptimised code <cuda_pipeline.h> checks a copy's arguments itself. Nothing for any other assertion.
std::optional<report::Finding> explain_refused_copy(const Inquiry& inquiry, machine::Site site,
                                                    machine::Thread thread, std::string_view condition);
// The fault has a tile and a place.
report::Finding explain_tile_fault(const Inquiry& inquiry, const machine::Fault& fault);
// For a tile or an asynchronous copy in a kind of memory where it cannot be.
report::Finding explain_wrong_space(const Inquiry& inquiry, const machine::Fault& fault);
report::Finding explain_incomplete_warp(const Inquiry& inquiry, const machine::Waiting& present,
                                        const std::optional<machine::Waiting>& elsewhere);
report::Finding explain_differing_tiles(const Inquiry& inquiry, machine::Site site, machine::Thread thread,
                                        bool in_stride);

}  // namespace warpbook::simulator::detectors
