#include "simulator/machine/parallel/undo_log.hpp"

#include <atomic>
#include <cstring>
#include <thread>

namespace warpbook::simulator::machine {
namespace {

namespace page_state {
constexpr std::uint8_t unsaved = 0, being_saved = 1, saved = 2;
}

constexpr std::size_t most_slab_doublings = 9;

}  // namespace

std::uint8_t* SavedPages::states_of(const Region& region) {
    const std::scoped_lock lock(mutex_);
    Pages& states = states_[&region];
    if (!states) states = zeroed_pages(region.bytes / UndoLog::page_size + 1);
    return states.get();
}

void UndoLog::keep(const Region& region, const PerLane<std::uint64_t>& offsets, int bytes, Layout layout) {
    std::uint8_t* const states = states_.find(region, [&] { return saved_.states_of(region); });
    const auto keep_page_of = [&](std::uint64_t offset) {
        std::uint8_t& state = states[offset / page_size];
        if (std::atomic_ref(state).load(std::memory_order_acquire) != page_state::saved) [[unlikely]]
            save(region, offset / page_size, state);
    };
    if (layout != Layout::scattered) {  // It is shorter than a page.
        keep_page_of(offsets[0]);
        keep_page_of(offsets[0] + std::uint64_t{layout == Layout::dense ? warp_size : 1U} * bytes - 1);
        return;
    }
    const bool may_straddle = (region.address & (bytes - 1)) != 0;
    for (const std::uint64_t offset : offsets) {
        keep_page_of(offset);
        if (may_straddle) keep_page_of(offset + bytes - 1);
    }
}

void UndoLog::save(const Region& region, std::uint64_t page, std::uint8_t& state) {
    make_room();  // Nothing may throw while others wait.
    const std::atomic_ref shared(state);
    if (std::uint8_t expected = page_state::unsaved;
        !shared.compare_exchange_strong(expected, page_state::being_saved)) {
        while (shared != page_state::saved) std::this_thread::yield();
        return;
    }
    const auto bytes = static_cast<std::uint32_t>(std::min(page_size, region.bytes - page * page_size));
    save_piece(region.data + page * page_size, bytes);
    if (keeps_marks_) save_piece(region.marks + page * page_size, bytes);
    shared.store(page_state::saved, std::memory_order_release);
}

void UndoLog::save_piece(std::uint8_t* place, std::uint32_t bytes) {
    // This changes nothing. But a fresh page that is read before it is written is mapped twice.
    std::uint8_t first = 0;
    std::atomic_ref(*place).compare_exchange_strong(first, 0);
    if (std::memcmp(place, place + 1, bytes - 1) == 0) return pieces_.push_back({place, bytes, first});
    std::memcpy(free_, place, bytes);
    pieces_.push_back({place, bytes, 0, free_});
    free_ += bytes;
    room_ -= bytes;
}

void UndoLog::make_room() {
    if (pieces_.capacity() < pieces_.size() + 2) pieces_.reserve(2 * pieces_.size() + 2);
    if (room_ >= 2 * page_size) return;
    const std::uint64_t bytes = 4 * page_size << std::min(slabs_.size(), most_slab_doublings);
    prefer_huge_pages(slabs_.emplace_back(zeroed_pages(bytes)));
    free_ = slabs_.back().get();
    room_ = bytes;
}

UndoLog UndoLog::redo_log() const {
    UndoLog redo(saved_, keeps_marks_);
    for (const Piece& piece : pieces_) {
        redo.make_room();
        redo.save_piece(piece.place, piece.bytes);
    }
    return redo;
}

void UndoLog::restore() const {
    for (const Piece& piece : pieces_) {
        if (piece.copy) {
            std::memcpy(piece.place, piece.copy, piece.bytes);
        } else {
            std::memset(piece.place, piece.fill, piece.bytes);
        }
    }
}

}  // namespace warpbook::simulator::machine
