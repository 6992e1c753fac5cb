// Runs a sample of a launch's blocks, and works out from them the most that the whole launch can do.
#pragma once

#include <map>
#include <set>

#include "simulator/detectors/detector.hpp"
#include "simulator/interface/probe.hpp"

namespace warpbook::simulator::runtime {

class Call;

using RegionSet = std::set<const machine::Region*>;

// Those that the arguments point into.
RegionSet regions_passed(machine::Memory& memory, const machine::Configuration& configuration);

struct BlockSample {
    struct Use {
        Traffic traffic{};  // If no block does more than the busiest in the sample.
        std::optional<Coverage::Repeat> repeat{};
    };

    std::map<const machine::Region*, Use> uses{};  // Also of the regions that the kernel was only given.
    std::optional<report::Finding> finding{};
    bool is_unsupported = false;
    bool lacks_values = false;  // Blocks were left out, or they read what is incomplete.
};

// `incomplete` are the regions whose values lack the work of blocks that were left out before.
BlockSample sample_blocks(Call& call, machine::Program& program, const machine::Configuration& configuration,
                          const detectors::RuntimeFacts& facts, const RegionSet& incomplete);

}  // namespace warpbook::simulator::runtime
