// Beside every byte of memory and of a register lies a mark that says whether its value means anything.
#pragma once

#include <cstdint>

namespace warpbook::simulator::machine {

// 0: never written (so fresh pages need no filling). 1: defined. Otherwise: twice the number of the origin
// of an undefined value, plus 1 once something has been computed from it.
using Mark = std::uint8_t;

inline constexpr Mark unwritten = 0;
inline constexpr Mark defined = 1;
inline constexpr int origin_count = 128;

constexpr Mark mark_of_origin(int origin) {
    return static_cast<Mark>(2 * origin);
}
constexpr int origin_of(Mark mark) {
    return mark / 2;
}
constexpr bool is_computed(Mark mark) {
    return mark > defined && mark % 2 == 1;
}
constexpr Mark as_computed(Mark mark) {
    return mark | 1;
}

constexpr std::uint64_t repeated(std::uint8_t byte) {
    return 0x0101010101010101ULL * byte;
}

constexpr std::uint64_t low_bytes(int bytes) {
    return bytes >= 8 ? ~0ULL : (1ULL << (8 * bytes)) - 1;
}

// Up to eight bytes of one thread, with their marks.
struct Datum {
    std::uint64_t value = 0;
    std::uint64_t marks = repeated(defined);

    Mark mark(int byte) const { return static_cast<Mark>(marks >> (8 * byte)); }

    void set_mark(int byte, Mark mark) {
        marks = (marks & ~(0xFFULL << (8 * byte))) | std::uint64_t{mark} << (8 * byte);
    }

    // The mark of an undefined byte, a computed one for preference; `defined` if there is none.
    Mark worst_mark() const {
        Mark worst = defined;
        for (int byte = 0; byte < 8 && marks != repeated(defined); ++byte) {
            if (mark(byte) != defined && !is_computed(worst)) worst = mark(byte);
        }
        return worst;
    }

    // The low `bytes` of it, extended to all eight.
    Datum narrowed(int bytes, bool is_signed = false) const {
        const std::uint64_t kept = low_bytes(bytes);
        const bool negative = is_signed && (value >> (8 * bytes - 1) & 1) != 0;
        const Mark extension = is_signed ? mark(bytes - 1) : defined;
        return {negative ? value | ~kept : value & kept, (marks & kept) | (repeated(extension) & ~kept)};
    }
};

}  // namespace warpbook::simulator::machine
