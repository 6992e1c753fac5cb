// What one block does to global and local memory: which cache serves each request, and what DRAM must move.
#pragma once

#include <unordered_map>

#include "simulator/estimate/requests.hpp"
#include "simulator/estimate/workload.hpp"

namespace warpbook::simulator::estimate {

// An access, with what is learnt about it while blocks are sampled.
struct AccessTally : AccessWork {
    // Of what its block alone would take from DRAM: the share that its neighbours do not bring along.
    Demand own_share = all_its_own();
    bool stays_in_l1 = false;  // Its buffer is so small that earlier blocks have left all of it there.
    bool stays_in_l2 = false;
    bool is_irregular = false;
    int worst_excess = 0;
    double refetched_bytes = 0;  // From DRAM, by a block that had had them before.

    static Demand all_its_own();
};

class BlockMemory {
public:
    // What each resident warp has of a cache.
    struct Room {
        double l1_bytes = 0;
        double l2_bytes = 0;
    };
    enum class Level : std::uint8_t { l1, l2, dram };
    struct Served {
        Level level = Level::l1;
        int sectors = 0;  // From the L2 cache, or to it.
        int requests = 0;
    };

    explicit BlockMemory(Room room) : room_(room) {}

    Served access(AccessTally& tally, std::uint32_t warp, const Request& request, bool bypasses_l1);

    // The blocks before and after it along one axis of the grid, which has `blocks` along that.
    struct Neighbours {
        const BlockMemory* before = nullptr;
        const BlockMemory* after = nullptr;
        unsigned blocks = 1;
    };
    // Sets `own_share` of the accesses that it made.
    void compare_with(std::span<const Neighbours> axes) const;
    // Adds its traffic with DRAM to those accesses.
    void charge() const;

private:
    // How far a warp has come. A request that is scattered takes room in a cache beyond its new bytes.
    struct Progress {
        double requests = 0;
        double scattered_bytes = 0;
    };
    struct Piece {
        ByteMask used{};
        ByteMask written{};
        std::uint8_t in_l1 = 0;              // A bit for each sector.
        std::uint8_t fetched = 0;            // Likewise.
        std::array<Progress, 2> last_use{};  // Of each line.
        std::uint32_t first_warp = 0;
        AccessTally* reader = nullptr;  // The first of each.
        AccessTally* writer = nullptr;
    };
    struct Traffic {
        Demand reading{};
        Demand writing{};
    };

    bool is_evicted(double bytes_since, double room);
    static Traffic traffic_of(std::uint64_t number, const Piece& piece, std::span<const Neighbours> axes);
    ByteMask used_in(std::uint64_t piece) const;

    Room room_;
    std::unordered_map<std::uint64_t, Piece> pieces_;
    std::array<Progress, machine::warp_size> warps_{};
    double all_requests_ = 0;
    double new_line_bytes_ = 0;
    double new_dram_bytes_ = 0;
    double evictions_due_ = 0;
};

}  // namespace warpbook::simulator::estimate
