// Adds up what sampled launches, copies and fills have done to each buffer.
#pragma once

#include "simulator/runtime/sampling/block_sample.hpp"

namespace warpbook::simulator::runtime {

// One side of a copy. Pageable memory has no region.
struct CopyEnd {
    const machine::Region* region = nullptr;
    std::uint64_t address = 0;
};

class CoverageLedger {
public:
    void add_launch(const LaunchCount& launch, const BlockSample& sample);
    void add_copy(CopyEnd to, CopyEnd from, std::uint64_t bytes) { copies_.push_back({to, from, bytes}); }
    void add_fill(const machine::Region& region, std::uint64_t bytes) { uses_[&region].filled += bytes; }

    // See Probe::coverage.
    Coverage of(std::uint64_t address, std::uint64_t bytes) const;

private:
    struct RegionUse {
        std::vector<Coverage::Kernel> kernels{};
        std::optional<Coverage::Repeat> repeat{};
        std::uint64_t filled = 0;
    };

    struct Copy {
        CopyEnd to{};
        CopyEnd from{};
        std::uint64_t bytes = 0;
    };

    // Of a region that the buffer sent `sent` bytes to, and got `received` from.
    void add_stand_in(Coverage& coverage, const machine::Region* region, std::uint64_t sent,
                      std::uint64_t received, std::uint64_t address, std::uint64_t bytes) const;

    std::map<const machine::Region*, RegionUse> uses_;
    std::vector<Copy> copies_;
};

}  // namespace warpbook::simulator::runtime
