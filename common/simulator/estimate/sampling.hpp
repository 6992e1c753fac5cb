// Runs a sample of a launch's blocks, takes back what they did, and scales what they asked for to the grid.
#pragma once

#include "report/record/card_constants.hpp"
#include "simulator/estimate/workload.hpp"
#include "simulator/machine/execution/launch.hpp"

namespace warpbook::simulator::estimate {

// The memory that a sample read. The same launch asks for the same again while that is unchanged.
class SampleInputs {
public:
    using Pieces = std::vector<std::pair<const machine::Region*, std::uint64_t>>;

    explicit SampleInputs(Pieces pieces) : pieces_(std::move(pieces)) {}
    bool are_unchanged() const;

private:
    std::size_t hash() const;

    Pieces pieces_;
    std::size_t hash_ = hash();
};

struct Sample {
    Workload workload{};
    std::optional<SampleInputs> inputs{};  // Unless they are too many.
    std::uint64_t instructions = 0;        // That simulating the whole launch would take.
};

// No block may take more than `most_instructions`.
Sample sample_launch(machine::Device& device, machine::Program& program,
                     const machine::Configuration& configuration, int registers,
                     const report::CardConstants& card, std::uint64_t most_instructions);

}  // namespace warpbook::simulator::estimate
