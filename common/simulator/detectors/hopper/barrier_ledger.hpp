// What has happened at each mbarrier, for explaining a mistake.
#pragma once

#include <map>

#include "simulator/machine/execution/block.hpp"
#include "simulator/wording/hopper_findings.hpp"

namespace warpbook::simulator::detectors {

class BarrierLedger {
public:
    // A warp's last wait that ended.
    struct Sighting {
        std::int64_t phase = -1;  // The latest that had ended by then.
        machine::Site site = 0;
        bool is_repeat = false;  // The wait before it saw the same.
    };
    struct Record : wording::BarrierHistory {
        std::map<const machine::Warp*, Sighting> sightings{};

        const Sighting* sighting_by(const machine::Warp* warp) const;
    };

    void forget(const machine::Block& block);
    void note(const machine::BarrierStep& step);
    void note(const machine::Poll& poll);

    const Record& operator[](machine::SharedPlace barrier) { return records_[barrier]; }

private:
    std::map<machine::SharedPlace, Record> records_;
};

}  // namespace warpbook::simulator::detectors
