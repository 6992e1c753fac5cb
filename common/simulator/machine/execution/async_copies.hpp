// A warp's asynchronous copies that have yet to land. Their bytes move at once; this keeps track of when a
// program may count on that.
#pragma once

#include <vector>

#include "simulator/machine/events.hpp"

namespace warpbook::simulator::machine {

class AsyncCopies {
public:
    // What one cp.async writes in one shared array.
    struct Copy {
        Site site = 0;
        const Region* region = nullptr;
        int bytes = 0;
        Mask lanes = 0;  // Those whose part has not landed.
        PerLane<std::uint64_t> offsets{};
        std::uint64_t number = 0;
        PerLane<std::uint32_t> groups{};  // How many each lane had committed before.
        Mask awaited = 0;
    };

    struct Wait {
        Site site = 0;
        std::uint32_t groups_left = 0;
        std::uint64_t copies_started = 0;
    };

    // For the warp's next block.
    void clear() {
        if (is_used_) *this = {};
    }
    void start(Warp& warp, Copy copy);
    void commit(Mask lanes);
    // Lands each lane's committed groups, all but the newest `groups_left`.
    void wait(Warp& warp, Site site, Mask lanes, std::uint32_t groups_left);
    // The lanes' copies so far will have landed when the mbarrier at this address completes its phase.
    void attach_to_barrier(Warp& warp, Mask lanes, std::uint64_t barrier);
    void barrier_completed(Warp& warp, std::uint64_t barrier);

    // The lane's latest copy to this byte.
    const Copy* in_flight(int lane, const Region* region, std::uint64_t offset) const;
    bool is_committed(const Copy& copy, int lane) const { return copy.groups[lane] < committed_[lane]; }
    // The lane's last wait, if the copy had started by then.
    const Wait* wait_since(const Copy& copy, int lane) const;

private:
    struct BarrierArrival {
        std::uint64_t barrier = 0;
        Mask lanes = 0;
        std::uint64_t copies_started = 0;
    };

    template <class Landing>
    void land(Warp& warp, Landing lanes_of);

    std::vector<Copy> pending_;
    std::vector<BarrierArrival> arrivals_;
    std::uint64_t started_ = 0;
    bool is_used_ = false;
    PerLane<std::uint32_t> committed_{};
    PerLane<Wait> waits_{};
};

}  // namespace warpbook::simulator::machine
