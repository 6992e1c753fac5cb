// A quick look at a launch whose blocks run on several cores. It names no mistake: it stops the launch
// wherever a detector might find one, and so a launch that it lets finish is clean.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "simulator/detectors/screen/global_buffer.hpp"
#include "simulator/machine/execution/launch.hpp"

namespace warpbook::simulator::detectors {

class Screening {
public:
    Screening();
    ~Screening();

    // Each worker's launch gets a screen of its own.
    void watch(machine::Launch& launch);
    // Once all have finished.
    Footprint footprint() const;

private:
    class Screen;

    screen::GridTouches& touches_of(const machine::Region& region);

    std::mutex mutex_;
    std::map<const machine::Region*, screen::GridTouches> touches_;
    std::vector<std::unique_ptr<Screen>> screens_;
};

}  // namespace warpbook::simulator::detectors
