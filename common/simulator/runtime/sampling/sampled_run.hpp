// A run in which each launch runs only a sample of its blocks: see Probe::sample_blocks. It keeps track of
// which values are missing as a result, and ends the process once they could mislead.
#pragma once

#include "simulator/runtime/sampling/coverage_ledger.hpp"
#include "simulator/runtime/streams/work.hpp"

namespace warpbook::simulator::runtime {

class SampledRun {
public:
    // These end the process if sampling can say nothing about what follows.
    void before_launch() const;
    static void before(const Work& work);

    Effect launch(Call& call, machine::Program& program, const machine::Configuration& configuration,
                  const detectors::RuntimeFacts& facts);

    // These return whether the bytes are really to be moved.
    bool note_copy(CopyEnd to, CopyEnd from, std::uint64_t bytes);
    bool note_fill(const machine::Region& region, std::uint32_t value, std::uint64_t bytes);

    void host_waited() { host_saw_incomplete_ = host_has_incomplete_; }

    const CoverageLedger& ledger() const { return ledger_; }

private:
    bool is_blank(CopyEnd end, std::uint64_t bytes) const;
    void note_write(const machine::Region* region, bool is_incomplete);

    CoverageLedger ledger_;
    RegionSet written_;
    RegionSet incomplete_;  // They lack the work of blocks or copies that were left out.
    std::uint64_t launches_ = 0;
    bool host_has_incomplete_ = false;
    bool host_saw_incomplete_ = false;
};

}  // namespace warpbook::simulator::runtime
