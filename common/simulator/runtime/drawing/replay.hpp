// Runs a launch once more for a page, on the memory that it starts with, and takes back all that this does.
#pragma once

#include <memory>

#include "report/record/trace.hpp"
#include "simulator/detectors/detector.hpp"
#include "simulator/machine/parallel/undo_log.hpp"
#include "simulator/tracing/tracer.hpp"

namespace warpbook::simulator::runtime {

// A finding that the launch has drawn, and is to draw again.
struct SoughtFinding {
    const report::Finding& finding;
    std::vector<tracing::Suspect> suspects;
    detectors::RuntimeFacts facts;
};

struct LaunchReplay {
    machine::Device& device;
    wording::Sources& sources;
    const machine::HostStack& launched_at;
    const machine::Configuration& configuration;
    machine::Options options;  // Of the real run.

    // These two stop after about `instructions`, and subtract those that they have used.
    LaunchCount count(machine::Program& program, std::uint64_t& instructions) const;
    // All the blocks before these run too, since they may leave something behind. The program is verbatim.
    std::vector<report::Trace> trace(machine::Program& program, const std::vector<std::uint64_t>& blocks,
                                     std::uint64_t& instructions,
                                     const SoughtFinding* sought = nullptr) const;
};

// What a real run overwrites, so that it can be replayed once it has drawn a finding.
class LaunchHistory {
public:
    explicit LaunchHistory(machine::Device& device) : device_(device), clock_(device.clock) {}

    machine::UndoLog& log() { return undo_; }
    // While `visit` runs, memory is as it was before the launch.
    void rewind(const std::function<void()>& visit);

private:
    machine::Device& device_;
    std::uint64_t clock_;
    machine::SavedPages saved_;
    machine::UndoLog undo_{saved_, true};
};

}  // namespace warpbook::simulator::runtime
