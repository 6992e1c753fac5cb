// What earlier launches of a whole program say about the next. A timing loop gives one kernel the same
// arguments and the same data hundreds of times. A clean launch depends on nothing else, so its results can
// be put back.
#pragma once

#include <list>

#include "simulator/runtime/devices.hpp"
#include "simulator/runtime/streams/work.hpp"

namespace warpbook::simulator::runtime {

class Repeats {
public:
    // Runs the launch, and gives nothing if it was not clean or cannot be repeated. It need find the
    // footprint only if it is told to.
    using Run = std::function<std::optional<Effect>(bool needs_footprint)>;

    Repeats(Devices& devices, bool keeps_marks) : devices_(devices), keeps_marks_(keeps_marks) {}

    std::optional<Effect> run(const machine::Program& program, const machine::Configuration& configuration,
                              const Run& run);
    // Something other than memory has changed that kernels depend on.
    void forget_results() { launches_.clear(); }

    // A kernel that keeps needing a serial run is no longer tried on all cores.
    void note_serial_run(const machine::Program& program) { ++serial_runs_[&program]; }
    bool is_serial(const machine::Program& program) { return serial_runs_[&program] >= 2; }

private:
    using Bytes = std::vector<std::uint8_t>;

    struct Recording {
        Bytes inputs{};
        Bytes outputs{};
        std::string printed{};
        std::uint64_t ticks = 0;
    };

    struct PastLaunch {
        const machine::Program* program = nullptr;
        machine::Configuration configuration{};
        detectors::Footprint footprint{};
        std::optional<Recording> recording{};
        int misses = 0;  // How often its data turned out to differ.
    };

    // Whether all its memory is still there, and all that it reads is defined.
    bool is_readable(const detectors::Footprint& footprint) const;
    std::optional<Bytes> copy_inputs(const detectors::Footprint& footprint) const;
    bool replay(const PastLaunch& past, const Recording& recording);

    Devices& devices_;
    bool keeps_marks_;
    std::list<PastLaunch> launches_;  // The latest first.
    std::map<const machine::Program*, int> serial_runs_;
};

}  // namespace warpbook::simulator::runtime
