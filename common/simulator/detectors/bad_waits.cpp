// Threads that wait for each other in vain: at different barriers, or with a mask that does not fit.
#include <utility>

#include "simulator/detectors/detector.hpp"
#include "simulator/wording/kernel_findings.hpp"

namespace warpbook::simulator::detectors {
namespace {

using machine::Mask;
using machine::Waiting;

class BadWaits final : public Detector {
public:
    using Detector::Detector;

    void barriers_differ(std::span<const Waiting> waiting) override {
        if (!is_first()) return;
        std::vector<machine::Culprit> culprits;
        for (const Waiting& group : waiting) {
            if (std::ranges::count(culprits, group.site, &machine::Culprit::site) == 0)
                culprits.push_back({group.site, group.first});
        }
        detection_.add(wording::explain_differing_barriers(context_, waiting), std::move(culprits));
    }

    void missing_from_own_mask(machine::Site site, machine::Thread thread, Mask members) override {
        if (is_first())
            detection_.add(wording::explain_lane_not_in_mask(context_, site, thread, members),
                           {{site, thread}});
    }

    void members_never_arrive(const Waiting& stuck, Mask members, const Waiting& absent) override {
        if (is_first())
            detection_.add(wording::explain_absent_lanes(context_, stuck, members, absent),
                           {{stuck.site, stuck.first}, {absent.site, absent.first}});
    }

    void warp_incomplete(const Waiting& present, const std::optional<Waiting>& elsewhere) override {
        if (is_first())
            detection_.add(wording::explain_incomplete_warp(context_, present, elsewhere),
                           {{present.site, present.first}});
    }

    void tiles_differ(machine::Site site, machine::Thread thread, bool in_stride) override {
        if (is_first())
            detection_.add(wording::explain_differing_tiles(context_, site, thread, in_stride),
                           {{site, thread}});
    }

private:
    bool is_first() { return !std::exchange(found_, true); }

    bool found_ = false;
};

const Registration<BadWaits> bad_waits{30};

}  // namespace
}  // namespace warpbook::simulator::detectors
