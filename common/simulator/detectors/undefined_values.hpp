// Values that mean nothing: read from memory that nobody wrote, or shuffled from a lane that was not there.
#pragma once

#include "simulator/wording/wording.hpp"

namespace warpbook::simulator::detectors {

// The finding for an undefined value that matters. `consequence` completes "That value ...".
report::Finding explain_undefined(Sources& sources, const machine::Origin& origin,
                                  const report::Position& where, std::string_view consequence);

}  // namespace warpbook::simulator::detectors
