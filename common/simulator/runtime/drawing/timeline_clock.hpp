// The estimated times of a page's timeline. They come from an estimator of their own: switching the program's
// on would change the times that its events give it.
#pragma once

#include <optional>
#include <utility>

#include "simulator/runtime/activity_log.hpp"
#include "simulator/runtime/timing/estimator.hpp"

namespace warpbook::simulator::runtime {

class TimelineClock {
public:
    TimelineClock(const Settings& settings, const ActivityLog& log);

    // Null without a page, and once the timeline is full.
    Estimator* estimator() { return estimator_ && log_.logs_steps() ? &*estimator_ : nullptr; }

    void before_launch(const Call& call, machine::Program& program,
                       const machine::Configuration& configuration);
    StreamClock::Span work_ran(const Call& call, const wording::Operation& operation, const Work& work,
                               Effect& effect);

private:
    const ActivityLog& log_;
    std::optional<Estimator> estimator_;
    Duration of_launches_;  // Since the last piece of work: a kernel and its descendants.
};

}  // namespace warpbook::simulator::runtime
