// What the checks of chapter 08 share.
#pragma once

#include <string_view>

#include "harness/harness.hpp"

namespace warpbook::harness {

inline constexpr Placement on_host{.memory = Memory::host};

namespace rule {

// `function` moved data both to the device and back.
inline void copies_both_ways_with(const Observation& run, std::string_view function) {
    if (!run.optimised) return;
    using Transfer = simulator::CallCount::Transfer;
    for (const Transfer way : {Transfer::to_device, Transfer::to_host}) {
        bool used = false;
        report::Position instead;
        for (const auto& call : run.optimised->calls) {
            if (call.transfer != way) continue;
            used = used || call.function.starts_with(function);
            instead = call.where;
        }
        if (used) continue;
        broken({"rule/function-not-used", text(function, " is not used")},
               text("The result is right, but this exercise is about ", function, ", and the copy to the ",
                    way == Transfer::to_device ? "device" : "host", " does not use it."),
               instead);
    }
}

// The answer does not copy row by row.
inline void few_copies(const Observation& run) {
    if (!run.optimised) return;
    constexpr int most = 8;
    int copies = 0;
    report::Position last;
    for (const auto& call : run.optimised->calls) {
        if (call.transfer == simulator::CallCount::Transfer::none) continue;
        ++copies;
        last = call.where;
    }
    if (copies <= most) return;
    broken({"rule/too-many-copies", "Too many copies"},
           text("The result is right, but it took ", copies,
                " copies. Each call costs microseconds, however little it moves. One call can copy all the "
                "rows, if it is told the two pitches."),
           last);
}

}  // namespace rule
}  // namespace warpbook::harness
