// The launches, calls and steps in streams since a harness began to count, or for a whole program's page.
#pragma once

#include "simulator/wording/host_findings.hpp"

namespace warpbook::simulator::runtime {

class ActivityLog {
public:
    void start() { log_ = {.counting = true}; }
    // For a whole program, whose launches run uncounted: it keeps only the first steps, and what is replayed.
    void start_drawing();
    // Looks all the lines up at once, since each look-up starts a process.
    Activity stop(wording::Sources& sources);
    bool is_counting() const { return log_.counting; }
    bool logs_steps() const;

    void map_touches() { maps_touches_ = true; }
    bool maps_touches() const { return maps_touches_; }

    void follow_values(bool is_on) { follows_values_ = is_on; }
    bool follows_values() const { return follows_values_ && log_.counting; }
    // The size of the unlabelled host-visible allocations that differ from when this was last called.
    std::uint64_t bytes_changed(machine::Memory& memory);

    // These do nothing unless it is counting.
    void add(LaunchCount launch, const machine::HostStack& stack);
    void add(CallCount call, const machine::HostStack& stack);
    void add(Step step, const machine::HostStack& stack, const wording::StreamName* stream);

    // These replace what it has of the same launch, or the same block of it.
    void add_replayed(LaunchCount launch, const machine::HostStack& stack);
    void add(report::Trace trace);

private:
    struct Log {
        bool counting = false;
        bool drawing = false;
        Activity activity{};
        std::vector<machine::HostStack> launch_stacks{}, call_stacks{}, step_stacks{};
        std::vector<const wording::StreamName*> step_streams{};
    };

    Log log_;
    bool maps_touches_ = false;
    bool follows_values_ = false;
    std::map<const machine::Region*, std::size_t> hashes_;
};

}  // namespace warpbook::simulator::runtime
