// Uses of values that were read from memory which nobody wrote, or shuffled from a lane that was not there.
#include "simulator/detectors/detector.hpp"
#include "simulator/wording/kernel_findings.hpp"

namespace warpbook::simulator::detectors {
namespace {

using machine::Origin;

class UndefinedValues final : public Detector {
public:
    using Detector::Detector;

    void used_undefined(machine::Site site, machine::Thread thread, machine::Use use,
                        const Origin& origin) override {
        if (found_ || is_internal_to_library(site, use, origin)) return;
        found_ = true;
        // The value may come from another kernel.
        std::vector<machine::Culprit> culprits{{site, thread}};
        if (origin.program == &context_.launch.program) {
            culprits.insert(culprits.begin(), {origin.site, origin.thread});
            if (origin.source == Origin::Source::memory && origin.place.space != Space::local)
                culprits.front().touch = {Direction::load, origin.place, origin.bytes};
        }
        detection_.add(wording::explain_undefined_use(context_, origin, site, use), std::move(culprits));
    }

private:
    // CUB computes with, and even branches on, variables of its own that it then discards. What the user
    // passed in uninitialised stays marked, and is reported when the user's own code relies on the result.
    bool is_internal_to_library(machine::Site site, machine::Use use, const Origin& origin) {
        if (origin.source == Origin::Source::memory && origin.place.space == Space::global) return false;
        const auto [known, added] = in_library_.try_emplace({site, use});
        if (added) {
            const auto lines = context_.launch.program.lines(site);
            const std::span considered(lines.data(), use == machine::Use::branch
                                                         ? std::min<std::size_t>(lines.size(), 1)
                                                         : lines.size());
            known->second = use != machine::Use::address && !lines.empty() &&
                            context_.sources.position(considered).line == 0;
        }
        return known->second;
    }

    bool found_ = false;
    std::map<std::pair<machine::Site, machine::Use>, bool> in_library_;
};

const Registration<UndefinedValues> undefined_values{20};

}  // namespace
}  // namespace warpbook::simulator::detectors
