// Threads that wait for each other in vain: at different barriers, or with a mask that does not fit.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/words.hpp"
#include "simulator/wording/tile_wording.hpp"

namespace warpbook::simulator::detectors {
namespace {

using machine::Mask;
using machine::Waiting;

class BadWaits final : public Detector {
public:
    using Detector::Detector;

    void barriers_differ(std::span<const Waiting> waiting) override {
        if (std::exchange(found_, true)) return;
        // The barrier that comes first in the source is the one that some threads skipped.
        const Waiting* one = &waiting.front();
        const Waiting* other =
            &*std::ranges::find_if(waiting, [&](const Waiting& some) { return some.site != one->site; });
        if (inquiry_.position(other->site).line < inquiry_.position(one->site).line) std::swap(one, other);
        const auto threads_at = [&](const Waiting& place) {
            int threads = 0;
            for (const Waiting& some : waiting)
                threads += some.site == place.site ? std::popcount(some.lanes) : 0;
            return fmt::format("{} (the first is thread {})", counted(threads, "thread"),
                               index_in(place.first.number, inquiry_.launch.configuration.block));
        };
        const report::Position here = inquiry_.position(one->site);
        const report::Position there = inquiry_.position(other->site);
        inquiry_.add(
            {report::Kind::barrier,
             "Threads wait at different barriers",
             here,
             fmt::format("In block {}, {} reached this barrier, while {} reached {}.\n"
                         "All threads of a block must reach the same __syncthreads(). Move it out of any if "
                         "or loop whose condition differs between them.",
                         index_in(one->first.block, inquiry_.launch.configuration.grid), threads_at(*one),
                         threads_at(*other),
                         here == there ? "it through another call" : "the one at " + line_name(there, here)),
             {{there, "the others wait here"}}});
    }

    void missing_from_own_mask(machine::Site site, machine::Thread thread, Mask members) override {
        if (std::exchange(found_, true)) return;
        inquiry_.add(
            {report::Kind::warp_mask, "A lane is not in its own mask", inquiry_.position(site),
             fmt::format("{} is lane {} of its warp, but it passed the mask {:#010x}, which names {}.\n"
                         "Every lane that makes the call must be named in the mask.",
                         capitalized(inquiry_.thread(thread)), thread.number % machine::warp_size, members,
                         members == 0 ? "no lane" : "only " + lane_list(members))});
    }

    void members_never_arrive(const Waiting& stuck, Mask members, const Waiting& absent) override {
        if (std::exchange(found_, true)) return;
        const report::Position here = inquiry_.position(stuck.site);
        const report::Position there = inquiry_.position(absent.site);
        const std::string where = stuck.site == absent.site ? "came with another mask"
                                                            : "went on to wait at " + line_name(there, here);
        inquiry_.add(
            {report::Kind::warp_mask,
             "The mask names lanes that never come",
             here,
             fmt::format(
                 "In warp {} of block {}, {} came here with the mask {:#010x}. It also names {}, which {}.\n"
                 "Every lane that the mask names must make the same call with the same mask. Move the call "
                 "out of the branch, or take the mask from __ballot_sync before it.",
                 stuck.first.number / machine::warp_size,
                 index_in(stuck.first.block, inquiry_.launch.configuration.grid), lane_list(stuck.lanes),
                 members, lane_list(absent.lanes), where),
             {{there, "the others wait here"}}});
    }

    void warp_incomplete(const Waiting& present, const std::optional<Waiting>& elsewhere) override {
        if (std::exchange(found_, true)) return;
        inquiry_.add(explain_incomplete_warp(inquiry_, present, elsewhere));
    }

    void tiles_differ(machine::Site site, machine::Thread thread, bool in_stride) override {
        if (std::exchange(found_, true)) return;
        inquiry_.add(explain_differing_tiles(inquiry_, site, thread, in_stride));
    }

private:
    bool found_ = false;
};

}  // namespace

std::unique_ptr<Detector> detect_bad_waits(Inquiry& inquiry) {
    return std::make_unique<BadWaits>(inquiry);
}

}  // namespace warpbook::simulator::detectors
