// Mistakes in launches from a kernel.
#pragma once

#include "simulator/wording/finding_context.hpp"

namespace warpbook::simulator::wording {

// A launch, a copy or a fill that a kernel has issued.
struct ChildName {
    std::string what{};  // "the kernel scale"
    report::Position issued_at{};
};

// Two touches of the same bytes, the second by a child or by something that the child launched.
struct ChildConflict {
    const machine::Region& region;
    std::uint64_t offset = 0;
    std::uint64_t bytes = 1;
    Direction first = Direction::load;
    Direction second = Direction::load;
};

report::Finding explain_race_with_parent(Sources& sources, const ChildConflict& conflict,
                                         const report::Position& access, const ChildName& child);
report::Finding explain_unordered_children(Sources& sources, const ChildConflict& conflict,
                                           const ChildName& earlier, const ChildName& later);

}  // namespace warpbook::simulator::wording
