#include "simulator/runtime/drawing/timeline_clock.hpp"

#include "simulator/runtime/call.hpp"
#include "simulator/runtime/launch/shared_time.hpp"

namespace warpbook::simulator::runtime {

TimelineClock::TimelineClock(const Settings& settings, const ActivityLog& log) : log_(log) {
    if (settings.draws) estimator_.emplace(settings).start();
}

void TimelineClock::before_launch(const Call& call, machine::Program& program,
                                  const machine::Configuration& configuration) {
    if (!estimator()) return;
    const SharedTime time(SharedTime::Counts::nothing);
    const Duration duration = estimator()->before_launch(call, program, configuration).duration;
    of_launches_.seconds += duration.seconds;
    of_launches_.exclusive_seconds += duration.exclusive_seconds;
}

StreamClock::Span TimelineClock::work_ran(const Call& call, const wording::Operation& operation,
                                          const Work& work, Effect& effect) {
    if (!estimator()) return {};
    const Duration programs = effect.duration;
    if (of_launches_.seconds > 0) effect.duration = std::exchange(of_launches_, {});
    const StreamClock::Span span = estimator()->work_ran(call, operation, work, effect);
    effect.duration = programs;
    return span;
}

}  // namespace warpbook::simulator::runtime
