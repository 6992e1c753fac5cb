#include "simulator/runtime/drawing/replay.hpp"

#include <algorithm>
#include <deque>

#include "simulator/counters/counters.hpp"
#include "simulator/machine/execution/rehearsal.hpp"
#include "simulator/runtime/launch/shared_time.hpp"

namespace warpbook::simulator::runtime {
namespace {

// A launch that leaves no mark on the device, nor on the program's time limit.
class TrialLaunch {
public:
    TrialLaunch(const LaunchReplay& replay, machine::Program& program, machine::Options options,
                std::uint64_t& instructions)
        : origins_(replay.device.origins),
          rehearsal_(replay.device),
          instructions_(instructions),
          launch(replay.device, program, replay.configuration, bounded(std::move(options))),
          context{replay.sources, launch, replay.launched_at} {}
    TrialLaunch(const TrialLaunch&) = delete;
    TrialLaunch& operator=(const TrialLaunch&) = delete;
    ~TrialLaunch() {
        launch.device.origins = std::move(origins_);
        instructions_ -= std::min(instructions_, launch.instructions());
    }

private:
    machine::Options bounded(machine::Options options) {
        options.rehearsal = &rehearsal_;
        options.undo = nullptr;
        options.on_progress = [this](std::uint64_t) {
            time_.advance();
            return launch.instructions() < instructions_ && !is_done();
        };
        return options;
    }

    SharedTime time_{SharedTime::Counts::nothing};
    machine::Origins origins_;
    machine::Rehearsal rehearsal_;
    std::uint64_t& instructions_;

public:
    machine::Launch launch;
    const wording::FindingContext context;
    std::function<bool()> is_done = [] { return false; };
};

std::string why_it_ended(const machine::Launch& launch, machine::Outcome outcome, bool has_steps) {
    if (!launch.is_reversible()) {
        return "The recording ends where the kernel first uses malloc or free, launches a kernel, or talks "
               "to the "
               "host, since those cannot be replayed.";
    }
    if (outcome == machine::Outcome::interrupted) {
        return has_steps ? "The recording was cut here. The block ran on."
                         : "The blocks before it take too long to replay.";
    }
    return has_steps ? "The launch failed, and was stopped here."
                     : "The launch failed before this block had its turn.";
}

}  // namespace

LaunchCount LaunchReplay::count(machine::Program& program, std::uint64_t& instructions) const {
    machine::Options counting = options;
    counting.details = true;
    TrialLaunch trial(*this, program, std::move(counting), instructions);
    LaunchCount count;
    const std::array counters{counters::count_activity(trial.context, count),
                              counters::map_touches(trial.context, count)};
    for (const auto& counter : counters) trial.launch.listen(*counter);
    const machine::Outcome outcome = trial.launch.run();
    for (const auto& counter : counters) counter->conclude();
    count.mapped = true;
    count.is_partial = outcome == machine::Outcome::interrupted || !trial.launch.is_reversible();
    count.cut_short = trial.launch.cut_short() && !count.is_partial;
    return count;
}

std::vector<report::Trace> LaunchReplay::trace(machine::Program& program,
                                               const std::vector<std::uint64_t>& blocks,
                                               std::uint64_t& instructions,
                                               const SoughtFinding* sought) const {
    machine::Options following = options;
    following.details = false;
    following.announces_ops = true;
    following.followed_blocks = blocks;
    TrialLaunch trial(*this, program, std::move(following), instructions);
    std::deque<tracing::Tracer> tracers;
    for (const std::uint64_t block : blocks) {
        trial.launch.listen(
            tracers.emplace_back(trial.context, block,
                                 sought ? std::span(sought->suspects) : std::span<const tracing::Suspect>()));
    }
    trial.is_done = [&] { return std::ranges::all_of(tracers, &tracing::Tracer::is_done); };

    // The detectors hear of an event after the tracers, so the step is complete when they speak.
    std::optional<detectors::Detection> detection;
    if (sought) {
        detection.emplace(trial.launch, trial.context, sought->facts);
        detection->on_finding = [&](const report::Finding& finding) {
            if (finding.kind() != sought->finding.kind() || finding.where != sought->finding.where) return;
            for (tracing::Tracer& tracer : tracers) tracer.mark_moment();
        };
    }
    const machine::Outcome outcome = trial.launch.run();

    std::vector<report::Trace> traces(blocks.size());
    for (std::size_t at = 0; at < blocks.size(); ++at) {
        tracers[at].write(traces[at]);
        if (!tracers[at].is_done()) {
            traces[at].ending = why_it_ended(trial.launch, outcome, !traces[at].steps.empty());
        } else if (traces[at].steps.empty()) {
            traces[at].ending = "The kernel is a library's, and runs no line of yours.";
        }
    }
    return traces;
}

void LaunchHistory::rewind(const std::function<void()>& visit) {
    const machine::UndoLog redo = undo_.redo_log();
    undo_.restore();
    std::swap(device_.clock, clock_);
    const auto wind_on = [&] {
        redo.restore();
        std::swap(device_.clock, clock_);
    };
    try {
        visit();
    } catch (...) {
        wind_on();
        throw;
    }
    wind_on();
}

}  // namespace warpbook::simulator::runtime
