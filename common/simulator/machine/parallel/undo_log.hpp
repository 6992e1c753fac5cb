// What global memory held before a launch, page by page, so that the launch can be run again from its start.
#pragma once

#include <map>
#include <mutex>

#include "simulator/machine/events.hpp"
#include "simulator/machine/parallel/by_region.hpp"

namespace warpbook::simulator::machine {

// Which pages some worker has saved. Any thread may ask.
class SavedPages {
public:
    std::uint8_t* states_of(const Region& region);

private:
    std::mutex mutex_;
    std::map<const Region*, Pages> states_;
};

// The pages that one worker was the first to write.
class UndoLog {
public:
    static constexpr std::uint64_t page_size = 4096;

    UndoLog(SavedPages& saved, bool keeps_marks) : saved_(saved), keeps_marks_(keeps_marks) {}

    // Call it before the lanes write.
    void keep(const Region& region, const PerLane<std::uint64_t>& offsets, int bytes, Layout layout);
    void restore() const;
    // Of the same pages, as they are now. Restoring it takes back a `restore` of this one.
    UndoLog redo_log() const;

private:
    struct Piece {
        std::uint8_t* place = nullptr;
        std::uint32_t bytes = 0;
        std::uint8_t fill = 0;
        const std::uint8_t* copy = nullptr;  // Null if all its bytes were `fill`, as in fresh memory.
    };

    void save(const Region& region, std::uint64_t page, std::uint8_t& state);
    void save_piece(std::uint8_t* place, std::uint32_t bytes);
    void make_room();

    SavedPages& saved_;
    bool keeps_marks_;
    ByRegion<std::uint8_t*> states_;
    std::vector<Piece> pieces_;
    std::vector<Pages> slabs_;
    std::uint8_t* free_ = nullptr;  // In the last slab.
    std::uint64_t room_ = 0;
};

}  // namespace warpbook::simulator::machine
