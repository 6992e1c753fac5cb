// What a bad access to a pitched allocation means in rows and padding. Empty for any other memory.
#pragma once

#include <string>

#include "simulator/machine/region.hpp"

namespace warpbook::simulator::detectors {

std::string explain_past_the_rows(const machine::Region* region, std::int64_t offset,
                                  std::uint64_t access_bytes);
std::string explain_unwritten_in_rows(const machine::Region* region, std::int64_t offset,
                                      std::uint64_t access_bytes);

}  // namespace warpbook::simulator::detectors
