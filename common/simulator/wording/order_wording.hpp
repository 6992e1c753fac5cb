// Says which wait is missing between two operations, and why the waits that are there do not help.
#pragma once

#include <deque>

#include "simulator/detectors/operation.hpp"
#include "simulator/wording/sources.hpp"

namespace warpbook::simulator::detectors {

// An access by an operation, and a later one that clashes with it.
struct Clash {
    const Operation& earlier;
    Direction first;
    Direction second;
    const machine::Region& region;
    std::uint64_t offset;
    std::uint64_t access_bytes;
};

// `orderings` has the latest first.
report::Finding explain_unordered(Sources& sources, const std::deque<Ordering>& orderings, const Clash& clash,
                                  const Operation& later);
report::Finding explain_host_access(Sources& sources, const std::deque<Ordering>& orderings,
                                    const Clash& clash);

report::Finding explain_host_free(Sources& sources, const std::deque<Ordering>& orderings,
                                  const Clash& clash);
// For a use after a free: a further sentence if that was cudaFreeAsync.
std::string_view explain_free(const machine::Region& region);

// "copy", "streams[2]", "stream 3", "default stream"
std::string stream_label(Sources& sources, const StreamName& stream);
// "stream `copy`", "stream 3", "the default stream"
std::string stream_name(Sources& sources, const StreamName& stream);

// "streams[2]" for `CHECK(cudaStreamCreate(&streams[i]));` and the ordinal 2. Empty if the line shows no
// name.
std::string created_name(std::string_view line, std::string_view function, std::uint32_t ordinal);

}  // namespace warpbook::simulator::detectors
