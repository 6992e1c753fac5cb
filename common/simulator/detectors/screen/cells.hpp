// Whether a block's own threads may race: each cell remembers who last wrote, read and updated it, and when.
// This errs towards "they may". Only whole barriers and whole warps' waits count as ordering anything.
#pragma once

#include <vector>

#include "simulator/machine/events.hpp"

namespace warpbook::simulator::detectors::screen {

// A time, a warp and a lane. All ones for the warp or the lane stand for several. 0 is nobody.
using Tag = std::int32_t;

inline constexpr int lane_tag_bits = 6;
inline constexpr int thread_tag_bits = 12;
inline constexpr Tag any_lane = (1 << lane_tag_bits) - 1;
inline constexpr Tag any_thread = (1 << thread_tag_bits) - 1;
inline constexpr Tag tick = 1 << thread_tag_bits;

// An access, without its offsets.
struct Visit {
    Tag own = 0;        // Of lane 0.
    Tag barrier = 0;    // All that came before this is ordered before it,
    Tag warp_sync = 0;  // and all that its own warp did before this.
    machine::Mask lanes = 0;
    machine::Mask rewrites = 0;  // The lanes that store what is there already.
    std::uint8_t bytes = 0;
    Direction direction = Direction::load;
    machine::Layout layout = machine::Layout::scattered;
};

// Neighbouring cells.
struct alignas(64) Cells {
    static constexpr int count = 32;

    std::array<Tag, count> written{};
    std::array<Tag, count> read{};
    std::array<Tag, count> updated{};

    // Returns 1 if the lane may race with an earlier access.
    template <Direction direction>
    [[gnu::always_inline]] int touch(int cell, int lane, const Visit& visit) {
        const Tag own = visit.own | lane;
        const auto is_same_warp = [&](Tag tag) { return ((tag ^ own) & (any_thread - any_lane)) == 0; };
        const auto is_unordered = [&](Tag tag) -> int {
            return (tag >= visit.barrier) & (((tag ^ own) & any_thread) != 0) &
                   !(is_same_warp(tag) & (tag < visit.warp_sync));
        };
        const auto join = [&](Tag& tag) {
            tag = own | (-is_unordered(tag) & (is_same_warp(tag) ? any_lane : any_thread));
        };
        int clash = is_unordered(written[cell]);
        if constexpr (direction == Direction::store) {
            clash = (clash & ~static_cast<int>(visit.rewrites >> lane)) | is_unordered(read[cell]) |
                    is_unordered(updated[cell]);
            written[cell] = own;
        } else {
            clash |= is_unordered((direction == Direction::load ? updated : read)[cell]);
            join((direction == Direction::load ? read : updated)[cell]);
        }
        return clash;
    }
};

// `cells_at(number)` gives the Cells with that number. Returns whether any lane may race.
template <Direction direction, class CellsAt>
bool touch_cells_as(const Visit visit, const std::uint64_t* offsets, std::uint64_t skew, int cell_bits,
                    CellsAt cells_at) {
    const int per_lane_bits = std::countr_zero(visit.bytes) - cell_bits;
    int clash = 0;
    if (visit.layout == machine::Layout::dense) {
        std::uint64_t cell = (offsets[0] + skew) >> cell_bits;
        for (int done = 0, total = machine::warp_size << per_lane_bits; done < total;) {
            Cells& cells = cells_at(cell / Cells::count);
            const int first = static_cast<int>(cell % Cells::count);
            const int length = std::min(Cells::count - first, total - done);
            for (int i = 0; i < length; ++i)
                clash |= cells.touch<direction>(first + i, (done + i) >> per_lane_bits, visit);
            cell += length;
            done += length;
        }
        return clash != 0;
    }
    machine::Mask lanes = visit.lanes;
    const bool is_uniform = visit.layout == machine::Layout::uniform;
    if (is_uniform && direction != Direction::store)
        lanes = (lanes & -lanes) | std::bit_floor(lanes);  // Two are as bad as many.
    std::uint64_t number = ~0ULL;
    Cells* cells = nullptr;
    for (const int lane : machine::Lanes(lanes)) {
        const std::uint64_t cell = (offsets[is_uniform ? 0 : lane] + skew) >> cell_bits;
        if (!cells || cell / Cells::count != number) cells = &cells_at(number = cell / Cells::count);
        // An access is aligned to its size, so it does not reach the next Cells.
        for (int i = 0; i < 1 << per_lane_bits; ++i)
            clash |= cells->touch<direction>(cell % Cells::count + i, lane, visit);
    }
    return clash != 0;
}

template <class CellsAt>
bool touch_cells(const Visit& visit, const std::uint64_t* offsets, std::uint64_t skew, int cell_bits,
                 CellsAt cells_at) {
    switch (visit.direction) {
        case Direction::load:
            return touch_cells_as<Direction::load>(visit, offsets, skew, cell_bits, cells_at);
        case Direction::store:
            return touch_cells_as<Direction::store>(visit, offsets, skew, cell_bits, cells_at);
        default: return touch_cells_as<Direction::atomic>(visit, offsets, skew, cell_bits, cells_at);
    }
}

// Accesses that cannot race with each other. Most never meet one that they could race with, and then cost no
// more than being listed here.
class PutOffVisits {
public:
    bool empty() const { return visits_.empty(); }
    bool is_full() const { return visits_.size() == 4096; }
    Direction direction() const { return visits_.front().direction; }

    void add(const Visit& visit, const machine::PerLane<std::uint64_t>& offsets) {
        visits_.push_back(visit);
        if (visit.layout == machine::Layout::scattered) {
            scattered_.push_back(offsets);
        } else {
            firsts_.push_back(offsets[0]);
        }
    }

    // Calls `take(visit, offsets)` for each, oldest first, and empties the list.
    template <class Take>
    void drain(Take take) {
        auto scattered = scattered_.begin();
        auto first = firsts_.begin();
        for (const Visit& visit : visits_)
            take(visit, visit.layout == machine::Layout::scattered ? scattered++->data() : &*first++);
        clear();
    }

    void clear() {
        visits_.clear();
        scattered_.clear();
        firsts_.clear();
    }

private:
    std::vector<Visit> visits_;
    std::vector<machine::PerLane<std::uint64_t>> scattered_;
    std::vector<std::uint64_t> firsts_;
};

}  // namespace warpbook::simulator::detectors::screen
