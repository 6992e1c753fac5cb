// The race detector's memory of who last touched each word of a region.
#pragma once

#include <cstdint>
#include <vector>

#include "simulator/detectors/races/happens_before.hpp"

namespace warpbook::simulator::detectors {

// One lane's part in one recorded access. Stamps grow with time; 0 is none.
using Stamp = std::uint32_t;

inline constexpr Time end_of_time = 1 << 27;

constexpr Stamp stamp_at(Time time) {
    return time << 5;
}
constexpr Time time_of(Stamp stamp) {
    return stamp >> 5;
}
constexpr int lane_of(Stamp stamp) {
    return static_cast<int>(stamp % 32);
}

// Of accesses that may go on side by side, two are enough: the latest, and the one furthest from it.
struct Witnesses {
    Stamp latest = 0;
    Stamp distant = 0;
};

// The last plain write, and the plain reads since.
struct Cell {
    Stamp write = 0;
    Witnesses reads{};
};

// The volatile and atomic accesses since that write. They are kept apart, so that no kind displaces another.
struct StrongCell {
    Witnesses reads{};
    Witnesses writes{};
    Stamp block_scoped = 0;
};

class Shadow {
public:
    static constexpr int page_bits = 12;

    // A page has a cell for each word, until something smaller is accessed.
    struct Page {
        std::vector<Cell> cells{};
        std::vector<StrongCell> strong_cells{};  // Empty until such an access comes.
        int cell_bits = 2;

        std::size_t index(std::uint64_t offset) const { return (offset % (1 << page_bits)) >> cell_bits; }
        std::size_t bytes() const {
            return cells.size() * sizeof(Cell) + strong_cells.size() * sizeof(StrongCell);
        }
    };

    // Adds to `extra_bytes` what is needed beyond a plain cell for each word.
    Page& page(std::uint64_t offset, int access_bytes, bool strong, std::size_t& extra_bytes) {
        const std::uint64_t number = offset >> page_bits;
        if (number >= pages_.size()) pages_.resize(number + 1);
        Page& page = pages_[number];
        if (page.cells.empty()) page.cells.resize(1 << (page_bits - page.cell_bits));
        if (access_bytes < 1 << page.cell_bits || (strong && page.strong_cells.empty()))
            extra_bytes += refine(page, access_bytes, strong);
        return page;
    }

    template <class Visit>
    void for_each_stamp(Visit visit) {
        visit(first_load);
        for (Page& page : pages_) {
            for (Cell& cell : page.cells) {
                for (Stamp* stamp : {&cell.write, &cell.reads.latest, &cell.reads.distant}) visit(*stamp);
            }
            for (auto& [reads, writes, block_scoped] : page.strong_cells) {
                for (Stamp* stamp :
                     {&reads.latest, &reads.distant, &writes.latest, &writes.distant, &block_scoped})
                    visit(*stamp);
            }
        }
    }

    Stamp first_load = 0;  // Of the plain ones, which may leave a copy in a cache.

private:
    // Returns by how many bytes the page grew.
    [[gnu::noinline]] static std::size_t refine(Page& page, int access_bytes, bool strong) {
        const std::size_t before = page.bytes();
        if (strong) page.strong_cells.resize(page.cells.size());
        for (; access_bytes < 1 << page.cell_bits; --page.cell_bits) {
            split(page.cells);
            split(page.strong_cells);
        }
        return page.bytes() - before;
    }

    template <class SomeCell>
    static void split(std::vector<SomeCell>& cells) {
        std::vector<SomeCell> halves(2 * cells.size());
        for (std::size_t i = 0; i < halves.size(); ++i) halves[i] = cells[i / 2];
        cells = std::move(halves);
    }

    std::vector<Page> pages_;
};

}  // namespace warpbook::simulator::detectors
