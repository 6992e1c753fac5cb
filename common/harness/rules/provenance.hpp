// Follows the data, to tell a result that kernels computed from one that they only carried.
#pragma once

#include "harness/buffers/storage.hpp"
#include "simulator/interface/activity.hpp"

namespace warpbook::harness {

// Whether as much data as a result in device memory needs went to the host, and the result came back from
// there.
bool went_through_host(const simulator::Activity& activity, const Storage& result);

// Whether most of the result's values, apart from those that are in an input, were not first made by a
// kernel.
bool was_computed_on_host(const simulator::Activity& activity, const Storage& result);

}  // namespace warpbook::harness
