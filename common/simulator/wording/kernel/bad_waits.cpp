// Threads at different barriers, and masks that do not fit the lanes that make a call.
#include <fmt/format.h>

#include "base/words.hpp"
#include "simulator/wording/kernel_findings.hpp"

namespace warpbook::simulator::wording {

using machine::Waiting;

report::Finding explain_differing_barriers(const FindingContext& context, std::span<const Waiting> waiting) {
    // The barrier that comes first in the source is the one that some threads skipped.
    const Waiting* one = &waiting.front();
    const Waiting* other =
        &*std::ranges::find_if(waiting, [&](const Waiting& some) { return some.site != one->site; });
    if (context.position(other->site).line < context.position(one->site).line) std::swap(one, other);
    const auto threads_at = [&](const Waiting& place) {
        int threads = 0;
        for (const Waiting& some : waiting)
            threads += some.site == place.site ? std::popcount(some.lanes) : 0;
        return fmt::format("{} (the first is thread {})", counted(threads, "thread"),
                           index_in(place.first.number, context.launch.configuration.block));
    };
    const report::Position here = context.position(one->site);
    const report::Position there = context.position(other->site);
    return {"barrier/divergent",
            "Threads wait at different barriers",
            here,
            fmt::format("In block {}, {} reached this barrier, while {} reached {}.\n"
                        "All threads of a block must reach the same __syncthreads(). Move it out of any if "
                        "or loop whose condition differs between them.",
                        index_in(one->first.block, context.launch.configuration.grid), threads_at(*one),
                        threads_at(*other),
                        here == there ? "it through another call" : "the one at " + line_name(there, here)),
            {{there, "the others wait here"}}};
}

report::Finding explain_lane_not_in_mask(const FindingContext& context, machine::Site site,
                                         machine::Thread thread, machine::Mask members) {
    return {"warp-mask/caller-not-in-mask", "A lane is not in its own mask", context.position(site),
            fmt::format("{} is lane {} of its warp, but it passed the mask {:#010x}, which names {}.\n"
                        "Every lane that makes the call must be named in the mask.",
                        capitalized(context.thread(thread)), thread.number % machine::warp_size, members,
                        members == 0 ? "no lane" : "only " + lane_list(members))};
}

report::Finding explain_absent_lanes(const FindingContext& context, const Waiting& stuck,
                                     machine::Mask members, const Waiting& absent) {
    const report::Position here = context.position(stuck.site);
    const report::Position there = context.position(absent.site);
    const std::string where =
        stuck.site == absent.site ? "came with another mask" : "went on to wait at " + line_name(there, here);
    return {"warp-mask/lanes-never-arrive",
            "The mask names lanes that never come",
            here,
            fmt::format(
                "In warp {} of block {}, {} came here with the mask {:#010x}. It also names {}, which {}.\n"
                "Every lane that the mask names must make the same call with the same mask. Move the call "
                "out of the branch, or take the mask from __ballot_sync before it.",
                stuck.first.number / machine::warp_size,
                index_in(stuck.first.block, context.launch.configuration.grid), lane_list(stuck.lanes),
                members, lane_list(absent.lanes), where),
            {{there, "the others wait here"}}};
}

}  // namespace warpbook::simulator::wording
