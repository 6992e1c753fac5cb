// In a run that only estimates times, long launches are left out. This follows the values that are missing as
// a result, and ends the process once they could mislead.
#pragma once

#include <set>

#include "simulator/estimate/sampling.hpp"
#include "simulator/runtime/streams/work.hpp"

namespace warpbook::simulator::runtime {

class SkippedWork {
public:
    // The work is issued once more, and the host has forgotten what it saw.
    void start_again() {
        instructions_ = 0;
        host_has_missing_value_ = false;
    }
    // Whether the launch is to be left out.
    bool skips(const estimate::Sample& sample);
    // Of work that is no kernel.
    void has_run(const Work& work, const detectors::Footprint& footprint);

private:
    std::set<const machine::Region*> incomplete_;
    std::uint64_t instructions_ = 0;
    bool host_has_missing_value_ = false;
};

}  // namespace warpbook::simulator::runtime
