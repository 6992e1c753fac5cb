// What one device may do with another's memory, streams and events.
#pragma once

#include "simulator/runtime/call.hpp"
#include "simulator/wording/other_device.hpp"

namespace warpbook::simulator::runtime {

// Nothing if the call's device can reach the region.
std::optional<wording::MissingAccess> missing_access(const Call& call, const machine::Region& region);

// For a library's routine, which announces no single accesses.
std::optional<report::Finding> find_other_devices_memory(const Call& call,
                                                         const detectors::Footprint& footprint);

// Says so if a kernel read a constant that the host has set on another device alone.
void remark_on_unset_constants(const Call& call, const detectors::Footprint& footprint);

// These refuse what a GPU refuses.
void require_own_stream(const Call& call, const Stream& stream);  // For a kernel.
void require_same_device(const Call& call, const Event& event, const Stream& stream);
void require_same_device(const Call& call, const Event& start, const Event& stop);

}  // namespace warpbook::simulator::runtime
