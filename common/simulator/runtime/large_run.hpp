// Sizes that are too large to simulate as usual: see Probe::limit_instructions and Probe::sample_blocks.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "simulator/detectors/detector.hpp"
#include "simulator/interface/probe.hpp"
#include "simulator/runtime/streams/work.hpp"

namespace warpbook::simulator::runtime {

class LargeRun {
public:
    void limit_instructions(std::uint64_t instructions) { instructions_left_ = instructions; }
    void sample_blocks() { samples_ = true; }
    bool samples() const { return samples_; }

    // Ends the process as soon as it is clear that the launch will pass the limit. Null if there is none.
    std::unique_ptr<machine::Observer> meter(const machine::Launch& launch);

    // Runs a sample of the blocks.
    Effect sample(Call& call, machine::Program& program, const machine::Configuration& configuration,
                  const detectors::RuntimeFacts& facts);

    // Whether a fill of this size is only noted, and not made.
    bool skips(std::uint64_t bytes) const;

    // These end the process if sampling can say nothing about what follows.
    void before_launch() const;
    void before(const Work& work) const;

    void after(const Work& work, const Effect& effect);
    std::vector<Coverage> coverage() const;

private:
    class Meter;

    Coverage& coverage_of(const machine::Region& region);

    std::optional<std::uint64_t> instructions_left_;
    bool samples_ = false;
    std::uint64_t launches_ = 0;
    std::map<const machine::Region*, Coverage> coverage_;
    std::set<const machine::Region*> incomplete_;  // They lack the work of blocks that were left out.
    bool host_saw_incomplete_ = false;
};

}  // namespace warpbook::simulator::runtime
