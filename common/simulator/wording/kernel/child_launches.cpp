#include "simulator/wording/child_launches.hpp"

#include <fmt/format.h>

#include "simulator/wording/buffer.hpp"

namespace warpbook::simulator::wording {
namespace {

const char* touches(Direction direction) {
    return direction == Direction::load ? "reads" : "writes";
}

std::string element_in(Sources& sources, const ChildConflict& conflict) {
    const machine::Region& region = conflict.region;
    const machine::Place place{region.space(), &region, region.shape, region.bytes,
                               static_cast<std::int64_t>(conflict.offset)};
    return Buffer(sources, place, static_cast<int>(conflict.bytes)).element(place.offset);
}

}  // namespace

report::Finding explain_race_with_parent(Sources& sources, const ChildConflict& conflict,
                                         const report::Position& access, const ChildName& child) {
    return {"race/parent-and-child",
            "A kernel does not wait for what it launches",
            access,
            fmt::format("This line {} {}, while {} {} it. That may run at any time after its launch, and so "
                        "before this line or after it.\n{}",
                        touches(conflict.first), element_in(sources, conflict), child.what,
                        touches(conflict.second),
                        conflict.first == Direction::load
                            ? "A kernel cannot wait for its children. Move the work that needs their results "
                              "into another kernel, and launch that into cudaStreamTailLaunch: it then "
                              "starts when they have all finished."
                            : "A child is sure to see only what was written before its launch. If other "
                              "threads of the block write it, put a __syncthreads() before the launch."),
            {{child.issued_at, "launched here"}}};
}

report::Finding explain_unordered_children(Sources& sources, const ChildConflict& conflict,
                                           const ChildName& earlier, const ChildName& later) {
    report::Finding finding{
        "stream-order/children-in-no-order", "Two launches from a kernel in no order", later.issued_at,
        fmt::format("{} {} {}, and {}, which was launched before, {} it. Nothing makes either wait for the "
                    "other.\nIn a kernel, each block has a default stream of its own. Launch both from one "
                    "block into one stream, or launch the second into cudaStreamTailLaunch.",
                    capitalized(later.what), touches(conflict.second), element_in(sources, conflict),
                    earlier.what, touches(conflict.first))};
    if (earlier.issued_at != later.issued_at) finding.related = {{earlier.issued_at, "launched before"}};
    return finding;
}

}  // namespace warpbook::simulator::wording
