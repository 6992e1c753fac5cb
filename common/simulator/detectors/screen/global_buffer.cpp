#include "simulator/detectors/screen/global_buffer.hpp"

namespace warpbook::simulator::detectors::screen {
namespace {

constexpr std::size_t most_cells = 1 << 15;

// The bytes of one word of a ByteSet, for its cells from the lowest bit of `cells` on.
std::uint64_t bytes_of(std::uint64_t cells, int cell_bits) {
    if (cell_bits == 0) return cells;
    const std::uint64_t all = (1ULL << (64 >> cell_bits)) - 1;
    if ((cells & all) == all) return ~0ULL;
    std::uint64_t bytes = 0;
    for (const int cell : machine::Lanes(cells & all))
        bytes |= ((1ULL << (1 << cell_bits)) - 1) << (cell << cell_bits);
    return bytes;
}

machine::Mask in_use(const std::array<Tag, Cells::count>& tags) {
    return machine::lanes_not_zero(std::bit_cast<machine::Row>(tags));
}

}  // namespace

// Each side adds its own bytes before it looks at the other's, so that at least one of them sees the clash.
bool GridTouches::add(std::uint64_t word, std::uint64_t loads, std::uint64_t stores, std::uint64_t updates) {
    std::uint64_t clash = stores == 0 ? 0 : stored.add(word, stores) & stores;
    if (updates != 0) updated.add(word, updates);
    clash |= loaded.add(word, loads) & (stores | updates);
    clash |= stored.word(word) & ~stores & (loads | updates);
    return (clash | (updated.word(word) & (loads | stores))) != 0;
}

bool GlobalBuffer::visited(const Visit& visit, const machine::PerLane<std::uint64_t>& offsets) {
    if (visit.direction == Direction::atomic) {
        // It takes effect later, so not even its own thread may touch the bytes in another way.
        publish(visit, offsets.data());
    } else if (visit.direction == Direction::load && !is_eager_ && !(put_off_.is_full() && was_written_)) {
        if (put_off_.is_full()) publish();
        put_off_.add(visit, offsets);
    } else {
        was_written_ = true;
        if (cells_.empty()) cell_bits_ = std::min(cell_bits_, std::countr_zero(visit.bytes));
        if (!std::exchange(is_eager_, true))
            put_off_.drain([&](const Visit& read, const std::uint64_t* at) { touch(read, at); });
        touch(visit, offsets.data());
    }
    return may_race_;
}

bool GlobalBuffer::publish() {
    put_off_.drain([&](const Visit& read, const std::uint64_t* at) { publish(read, at); });
    if (!cells_.empty()) publish_oldest(cells_.size());
    is_eager_ = false;
    return may_race_;
}

void GlobalBuffer::publish(const Visit& visit, const std::uint64_t* offsets) {
    const bool loads = visit.direction == Direction::load;
    for_each_word(*region_, offsets, visit.bytes, visit.layout, [&](std::uint64_t word, std::uint64_t bits) {
        may_race_ |= touches_->add(word, loads ? bits : 0, 0, loads ? 0 : bits);
    });
}

void GlobalBuffer::publish_oldest(std::size_t count) {
    const int span = Cells::count << cell_bits_;
    for (std::size_t i = 0; i < count; ++i) {
        const machine::Mask read = in_use(cells_[i].read);
        const machine::Mask written = in_use(cells_[i].written);
        for (int byte = 0; byte < span; byte += 64) {
            const std::uint64_t at = numbers_[i] * span + byte;
            const auto bytes = [&](machine::Mask cells) {
                return bytes_of(cells >> (byte >> cell_bits_), cell_bits_) << at % 64;
            };
            if (((read | written) >> (byte >> cell_bits_)) != 0)
                may_race_ |= touches_->add(at / 64, bytes(read), bytes(written), 0);
        }
    }
    cells_.erase(cells_.begin(), cells_.begin() + static_cast<std::ptrdiff_t>(count));
    numbers_.erase(numbers_.begin(), numbers_.begin() + static_cast<std::ptrdiff_t>(count));
    fill_slots();
}

void GlobalBuffer::touch(const Visit& visit, const std::uint64_t* offsets) {
    if (visit.bytes < 1 << cell_bits_) {
        publish_oldest(cells_.size());
        cell_bits_ = std::countr_zero(visit.bytes);
    }
    may_race_ |= touch_cells(visit, offsets, skew_of(*region_), cell_bits_,
                             [&](std::uint64_t number) -> Cells& { return cells_at(number); });
    if (cells_.size() > most_cells) publish_oldest(most_cells / 2);
}

Cells& GlobalBuffer::cells_at(std::uint64_t number) {
    std::uint32_t& slot = slot_of(number);
    if (slot != 0) return cells_[slot - 1];
    numbers_.push_back(number);
    slot = numbers_.size();
    if (2 * numbers_.size() > slots_.size()) {
        slots_.resize(2 * slots_.size());
        fill_slots();
    }
    return cells_.emplace_back();
}

std::uint32_t& GlobalBuffer::slot_of(std::uint64_t number) {
    for (std::size_t at = number * 0x9E3779B97F4A7C15 >> 40;; ++at) {
        std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
        if (slot == 0 || numbers_[slot - 1] == number) return slot;
    }
}

void GlobalBuffer::fill_slots() {
    std::ranges::fill(slots_, 0);
    for (std::size_t i = 0; i < numbers_.size(); ++i) slot_of(numbers_[i]) = i + 1;
}

}  // namespace warpbook::simulator::detectors::screen
