// One worker's view of a shared array.
#pragma once

#include "simulator/detectors/screen/cells.hpp"

namespace warpbook::simulator::detectors::screen {

class SharedArray {
public:
    // Returns whether it may race.
    bool visited(const machine::Region& region, const Visit& visit,
                 const machine::PerLane<std::uint64_t>& offsets) {
        if (!is_eager_ && visit.direction != Direction::store &&
            (put_off_.empty() || (put_off_.direction() == visit.direction && !put_off_.is_full()))) {
            put_off_.add(visit, offsets);
            return false;
        }
        return touch_now(region, visit, offsets);
    }

    void barrier_passed() {
        put_off_.clear();
        is_eager_ = false;
    }

private:
    bool touch_now(const machine::Region& region, const Visit& visit,
                   const machine::PerLane<std::uint64_t>& offsets);
    void halve_cells();

    PutOffVisits put_off_;
    bool is_eager_ = false;  // Until the next barrier, nothing is put off.
    std::vector<Cells> cells_;
    int cell_bits_ = 2;  // A cell is a word, until something smaller is accessed.
};

}  // namespace warpbook::simulator::detectors::screen
