// All that is private to a warp's threads (registers, parameters and local memory) as one stack of rows.
// A lane only ever uses its own column, so lanes in different functions can share the stack. A 64-bit value
// takes two rows, low word first.
#pragma once

#include <vector>

#include "simulator/machine/memory/lanes.hpp"
#include "simulator/machine/memory/marks.hpp"

namespace warpbook::simulator::machine {

// Names a row: of the current frame, of the function's constants, or counted from the bottom of the stack.
struct RowId {
    enum class Bank : std::uint8_t { frame, constants, stack };

    RowId() = default;
    constexpr explicit RowId(std::uint32_t index, Bank bank = Bank::frame) : index(index), bank(bank) {}

    bool operator==(const RowId&) const = default;
    constexpr RowId operator+(std::uint32_t rows) const { return RowId(index + rows, bank); }
    // This row of the frame that starts at `base`, whichever frame is current.
    RowId in_frame_at(std::uint32_t base) const { return RowId(base + index, Bank::stack); }

    std::uint32_t index = 0;
    Bank bank = Bank::frame;
};

// The bottom of the stack, through which threads pass values to one another at collectives and barriers.
namespace exchange {
inline constexpr RowId members{0, RowId::Bank::stack};
inline constexpr RowId value = members + 1;  // Two rows.
inline constexpr RowId shuffle_distance = value + 2, shuffle_bounds = value + 3;
inline constexpr RowId tile_stride = value + 4;
inline constexpr RowId result = value + 5, flag = result + 1;
// Each lane's share of the matrices in d = a * b + c, eight rows apiece. A result takes the place of c.
inline constexpr RowId a = flag + 1, b = a + 8, c = b + 8;
inline constexpr std::uint32_t rows = c.index + 8;
}  // namespace exchange

constexpr int rows_for(std::uint64_t bytes) {
    return static_cast<int>((bytes + 3) / 4);
}

class Registers {
public:
    // Makes the frame of `rows` rows at `base` the current one.
    void enter(std::uint32_t base, std::uint32_t rows, const Row* constants) {
        if (values_.size() < base + rows) [[unlikely]]
            grow(base + rows);
        base_ = base;
        banks_ = {values_.data() + base, constants, values_.data()};
    }
    void define_all();

    const Row& operator[](RowId row) const { return banks_[static_cast<int>(row.bank)][row.index]; }

    // Leaves the marks alone.
    [[gnu::always_inline]] void set(RowId row, const Row& words, Mask lanes) {
        assign(const_cast<Row&>((*this)[row]), words, lanes);  // No op writes to the constants.
    }

    // False while nothing is undefined but local variables that have yet to be set. Only loads read those, so
    // most arithmetic never looks at marks.
    bool has_spread_undefined() const { return has_spread_; }

    Mask undefined(RowId row, int rows = 1) const {
        Mask lanes = 0;
        if (!has_undefined_ || row.bank == RowId::Bank::constants) return lanes;
        for (int word = 0; word < rows; ++word) lanes |= undefined_[index(row) + word];
        return lanes;
    }

    void define(RowId row, int rows, Mask lanes) {
        for (int word = 0; has_undefined_ && word < rows; ++word) undefined_[index(row) + word] &= ~lanes;
    }

    // Fills rows with a recognisable value, and marks them as never written.
    void undefine(RowId row, int rows, Mask lanes);
    // The same for local variables. They must be defined again when their function returns.
    void undefine_variable(RowId row, int rows, Mask lanes);

    // Whether any of these lanes has a byte that nothing has written, and that has no origin yet.
    bool has_unwritten(RowId row, int rows, Mask lanes) const;
    // The lanes that have a byte with any other mark than this one or `defined`.
    Mask marked_otherwise(RowId row, Mark mark) const;
    // Gives every lane of the row this mark.
    void mark(RowId row, Mark mark);
    // Wherever the mark is, the value counts as defined from now on.
    void define_marked(Mark mark);

    // Values and marks.
    [[gnu::always_inline]] void copy(RowId to, RowId from, int rows, Mask lanes) {
        for (int word = 0; word < rows; ++word) set(to + word, (*this)[from + word], lanes);
        if (has_undefined_) copy_marks(to, from, rows, lanes);
    }

    // One lane's `bytes` at a byte offset from a row. They lie within one word or are two whole ones.
    Datum read(RowId row, int lane, int bytes, std::uint32_t offset = 0) const;
    void write(RowId row, int lane, int bytes, Datum datum, std::uint32_t offset = 0);

private:
    std::uint32_t index(RowId row) const {
        return row.bank == RowId::Bank::frame ? base_ + row.index : row.index;
    }
    void grow(std::uint32_t rows);
    void copy_marks(RowId to, RowId from, int rows, Mask lanes);

    std::array<const Row*, 3> banks_{};
    std::uint32_t base_ = 0;
    bool has_undefined_ = false;
    bool has_spread_ = false;
    std::vector<Row> values_;
    std::vector<Mask> undefined_;  // The lanes of each row that have an undefined byte.
    std::vector<Row> marks_;       // Valid only for those lanes.
};

}  // namespace warpbook::simulator::machine
