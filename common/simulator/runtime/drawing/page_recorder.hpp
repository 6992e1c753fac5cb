// Chooses the launches and blocks that a page shows, and has them replayed. The real run is as it would be
// without a page.
#pragma once

#include <map>
#include <set>

#include "simulator/runtime/activity_log.hpp"
#include "simulator/runtime/drawing/replay.hpp"

namespace warpbook::simulator::runtime {

class PageRecorder {
public:
    // What it records goes into the log. In a check the real run is counted, so it only traces.
    PageRecorder(ActivityLog& log, report::StepChoice choice, bool is_whole_program)
        : log_(log), choice_(choice), is_whole_program_(is_whole_program) {}

    bool is_on() const { return log_.maps_touches() && (is_whole_program_ || log_.is_counting()); }
    // The next launch is the first of a check's next case.
    void start_case() { case_ = {}; }

    std::int64_t launches() const { return case_.launches; }

    void before_launch(const LaunchReplay& replay, machine::Program& program);
    // Whether a real run needs a history, in case it draws a finding.
    bool wants_finding() const { return is_on() && !case_.has_finding; }
    void after_finding(const LaunchReplay& replay, const machine::Launch& launch, std::int64_t number,
                       LaunchHistory& history, const detectors::Detection& detection,
                       const report::Finding& finding);

    // Of a whole program. `card` is the one that the steps' times are estimated for.
    report::Diagram take_diagram(wording::Sources& sources, const std::string& card);

private:
    struct Case {
        std::int64_t launches = 0;
        std::size_t counted = 0;
        std::set<const machine::Program*> kernels{};
        std::size_t traced = 0;
        bool has_finding = false;
    };

    void count(const LaunchReplay& replay, machine::Program& program, std::int64_t number, bool has_finding);
    void trace(const LaunchReplay& replay, machine::Program& program, std::int64_t number,
               bool is_first_of_kernel);
    std::vector<report::Trace> traces_of(const LaunchReplay& replay, machine::Program& program,
                                         std::int64_t number, const std::vector<std::uint64_t>& blocks,
                                         std::uint64_t& instructions, const SoughtFinding* sought = nullptr);

    ActivityLog& log_;
    const report::StepChoice choice_;
    const bool is_whole_program_;
    Case case_;
    bool has_optimised_code_ = false;
    std::map<const machine::Program*, std::unique_ptr<machine::Program>> verbatim_;
    // What is left for the replays that nobody has asked for.
    std::uint64_t instructions_to_count_ = 30'000'000;
    std::uint64_t instructions_to_trace_ = 30'000'000;
    std::int64_t steps_to_trace_ = 150'000;
};

}  // namespace warpbook::simulator::runtime
