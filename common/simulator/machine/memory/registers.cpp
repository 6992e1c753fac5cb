#include "simulator/machine/memory/registers.hpp"

#include <algorithm>

#include "simulator/interface/probe.hpp"

namespace warpbook::simulator::machine {
namespace {

constexpr auto defined_word = static_cast<std::uint32_t>(repeated(defined));

}  // namespace

void blend(Row& to, const Row& from, Mask lanes) {
    Row mixed;
    for (int lane = 0; lane < warp_size; ++lane) {
        const Mask chosen = -static_cast<Mask>((lanes & lane_bits[lane]) != 0);
        mixed[lane] = (from[lane] & chosen) | (to[lane] & ~chosen);
    }
    to = mixed;
}

void Registers::grow(std::uint32_t rows) {
    values_.resize(rows);
    undefined_.resize(rows);
    marks_.resize(rows);
}

void Registers::define_all() {
    if (has_undefined_) std::ranges::fill(undefined_, 0);
    has_undefined_ = has_spread_ = false;
}

void Registers::undefine(RowId first, int rows, Mask lanes) {
    has_spread_ = true;
    undefine_variable(first, rows, lanes);
}

void Registers::undefine_variable(RowId first, int rows, Mask lanes) {
    has_undefined_ = true;
    const Row value = broadcast(static_cast<std::uint32_t>(repeated(unwritten_byte)));
    const Row marks = broadcast(static_cast<std::uint32_t>(repeated(unwritten)));
    for (std::uint32_t row = index(first); row < index(first) + rows; ++row) {
        assign(values_[row], value, lanes);
        assign(marks_[row], marks, lanes);
        undefined_[row] |= lanes;
    }
}

bool Registers::has_unwritten(RowId row, int rows, Mask lanes) const {
    static_assert(unwritten == 0);
    for (int word = 0; word < rows; ++word) {
        const Mask suspects = undefined(row + word) & lanes;
        if (suspects == 0) continue;
        const Row& marks = marks_[index(row) + word];
        const auto has_zero_byte = [&](int lane) {
            return ((marks[lane] - defined_word) & ~marks[lane] & 0x80808080) != 0;
        };
        if ((suspects & lanes_where(has_zero_byte)) != 0) return true;
    }
    return false;
}

Mask Registers::marked_otherwise(RowId row, Mark mark) const {
    const Mask suspects = undefined(row);
    if (suspects == 0) return 0;
    const Row& marks = marks_[index(row)];
    return suspects & lanes_where([&](int lane) { return marks[lane] != mark * defined_word; });
}

void Registers::mark(RowId row, Mark mark) {
    if (mark == defined) return define(row, 1, all_lanes);
    has_undefined_ = has_spread_ = true;
    marks_[index(row)] = broadcast(mark * defined_word);
    undefined_[index(row)] = all_lanes;
}

void Registers::define_marked(Mark mark) {
    for (std::uint32_t row = 0; row < undefined_.size(); ++row)
        undefined_[row] = marked_otherwise(RowId(row, RowId::Bank::stack), mark);
}

void Registers::copy_marks(RowId to, RowId from, int rows, Mask lanes) {
    for (int word = 0; word < rows; ++word) {
        const std::uint32_t row = index(to) + word;
        const Mask carried = undefined(from + word) & lanes;
        if (carried != 0) {
            has_spread_ = true;
            assign(marks_[row], marks_[index(from) + word], carried);
        }
        undefined_[row] = (undefined_[row] & ~lanes) | carried;
    }
}

Datum Registers::read(RowId first, int lane, int bytes, std::uint32_t offset) const {
    Datum datum{0, 0};
    for (int word = 0; word < rows_for(bytes); ++word) {
        const RowId row = first + (offset / 4 + word);
        const std::uint32_t marks = has_lane(undefined(row), lane) ? marks_[index(row)][lane] : defined_word;
        datum.value |= std::uint64_t{(*this)[row][lane]} << (32 * word);
        datum.marks |= std::uint64_t{marks} << (32 * word);
    }
    const unsigned shift = 8 * (offset % 4);
    return Datum{datum.value >> shift, datum.marks >> shift}.narrowed(bytes);
}

void Registers::write(RowId first, int lane, int bytes, Datum datum, std::uint32_t offset) {
    const unsigned shift = 8 * (offset % 4);
    const auto replaced = static_cast<std::uint32_t>(low_bytes(bytes) << shift);
    const auto merge = [&](std::uint32_t old, std::uint64_t fresh) {
        return (old & ~replaced) | (static_cast<std::uint32_t>(fresh << shift) & replaced);
    };
    for (int word = 0; word < rows_for(bytes); ++word) {
        const std::uint32_t row = index(first) + offset / 4 + word;
        values_[row][lane] = merge(values_[row][lane], datum.value >> (32 * word));
        const std::uint32_t old = has_lane(undefined_[row], lane) ? marks_[row][lane] : defined_word;
        const std::uint32_t marks = merge(old, datum.marks >> (32 * word));
        undefined_[row] &= ~lane_bit(lane);
        if (marks == defined_word) continue;
        has_undefined_ = has_spread_ = true;
        marks_[row][lane] = marks;
        undefined_[row] |= lane_bit(lane);
    }
}

}  // namespace warpbook::simulator::machine
