// Which buffers the L2 cache still holds from earlier work, and so how much of a launch's traffic reaches
// DRAM.
#pragma once

#include <map>

#include "simulator/estimate/kernel_time.hpp"

namespace warpbook::simulator::estimate {

// A workload, as it meets the cache.
struct CachedLoad {
    struct Misses {
        double reading = 1;
        double writing = 1;
    };

    Load load{};
    double coldness = 0;  // For Cycles::at.
    std::map<const machine::Region*, Misses> misses{};

    // Of an access, or of a part of one.
    Demand reaching_dram(const machine::Region* buffer, Demand demand) const;
};

class L2Cache {
public:
    explicit L2Cache(double usable_bytes) : usable_bytes_(usable_bytes) {}

    // Both leave the buffers in the cache. `touch` returns the share of the bytes that was there already.
    double touch(const machine::Region* buffer, double bytes);
    CachedLoad run(const Workload& workload);

    // The share of so many bytes that stays, if they are gone through again and again.
    double share_kept(double bytes) const;

private:
    struct Held {
        const machine::Region* buffer = nullptr;
        double bytes = 0;
    };

    double share_held(const machine::Region* buffer, double bytes, std::span<const BufferWork> others) const;

    double usable_bytes_;
    std::vector<Held> held_;  // The latest first.
};

}  // namespace warpbook::simulator::estimate
