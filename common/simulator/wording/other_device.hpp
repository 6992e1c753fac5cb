// The findings about work on one device that uses the memory of another.
#pragma once

#include "simulator/wording/finding_context.hpp"

namespace warpbook::simulator::wording {

// What would let a device reach another's memory.
enum class MissingAccess : std::uint8_t { peer_access, pool_access };

// These are for work that runs on `device`: a kernel's access, and a library's routine.
report::Finding explain_other_device(const FindingContext& context, const machine::Access& access, int device,
                                     MissingAccess missing);
report::Finding explain_other_device(Sources& sources, const char* function, const machine::Region& region,
                                     int device, MissingAccess missing);

}  // namespace warpbook::simulator::wording
