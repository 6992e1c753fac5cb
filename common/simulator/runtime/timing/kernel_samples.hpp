// Samples the optimised code of a kernel that is about to run, unless the same launch has been sampled
// before.
#pragma once

#include <list>

#include "simulator/estimate/sampling.hpp"

namespace warpbook::simulator::runtime {

class Call;

class KernelSamples {
public:
    std::shared_ptr<const estimate::Sample> of(const Call& call, machine::Program& program,
                                               const machine::Configuration& configuration,
                                               const report::CardConstants& card,
                                               std::uint64_t most_instructions);

private:
    struct Known {
        const machine::Program* program = nullptr;
        machine::Configuration configuration{};
        std::shared_ptr<const estimate::Sample> sample{};
        std::optional<bool> depends_on_data{};  // Once it has come again.
    };

    machine::Program& optimised(const Call& call, machine::Program& program);

    std::size_t loaded_twins_ = 0;
    std::map<const machine::Program*, std::unique_ptr<machine::Program>> twins_;  // Null where there is none.
    std::list<Known> known_;                                                      // The latest first.
};

}  // namespace warpbook::simulator::runtime
