// Compares a warp's addresses, eight lanes at a time. Every access waits for this, and compilers do not
// vectorise it well by themselves.
#pragma once

#include "simulator/machine/events.hpp"

namespace warpbook::simulator::machine {

inline constexpr int lanes_per_group = 8;
inline constexpr int lane_groups = warp_size / lanes_per_group;

struct Spread {
    Layout layout = Layout::scattered;
    // A bit for each group whose lanes all have its first lane's bytes, and for each whose lanes follow one
    // another.
    std::uint8_t alike = 0;
    std::uint8_t in_step = 0;
};

// The addresses that one region can serve, by their low words. All must have the first lane's high word.
struct LowWords {
    std::uint32_t first = 0;  // The first lane's.
    std::uint32_t lowest = 0;
    std::uint32_t highest = 0;
    std::uint32_t size = 0;       // Of each lane's access.
    std::uint64_t to_offset = 0;  // Added to a low word, it gives the offset in the region.
};

// `rows` hold the addresses, and have no high words if `is_short`. Returns whether the region serves all the
// lanes.
// Of a dense access, it gives only the first offset.
[[gnu::always_inline]] inline bool find_offsets(const Row* rows, bool is_short, Mask lanes,
                                                const LowWords& words, PerLane<std::uint64_t>& offsets,
                                                Spread& spread) {
    using Words = std::uint32_t __attribute__((vector_size(4 * lanes_per_group), may_alias));
    const auto is_zero = [](const Words& group) {
#ifdef __AVX2__
        return _mm256_testz_si256(__m256i(group), __m256i(group)) !=
               0;  // NOLINT(portability-simd-intrinsics)
#else
        const auto parts = std::bit_cast<std::array<std::uint64_t, 4>>(group);
        return (parts[0] | parts[1] | parts[2] | parts[3]) == 0;
#endif
    };
    const Words places{0, 1, 2, 3, 4, 5, 6, 7};
    const Words steps = places << std::countr_zero(words.size);
    const std::uint32_t high = is_short ? 0 : rows[1][first_lane(lanes)];
    const auto* const lows = reinterpret_cast<const Words*>(rows);
    // First the commonest case, which has the fewest steps.
    const std::uint32_t span = (warp_size - 1) * words.size;
    if (lanes == all_lanes && rows[0][warp_size - 1] - words.first == span &&
        words.highest - words.first >= span) {
        Words astray{};
#pragma GCC unroll 4
        for (int group = 0; group < lane_groups; ++group) {
            astray |= (lows[group] - steps) ^ (words.first + group * lanes_per_group * words.size);
            if (!is_short) astray |= lows[lane_groups + group] ^ high;
        }
        if (is_zero(astray)) {
            offsets[0] = words.first + words.to_offset;
            spread.layout = Layout::dense;
            return true;
        }
    }
    Row used;
    Words wrong{};
    Words differences{};
    unsigned alike = 0;
    unsigned in_step = 0;
#pragma GCC unroll 4
    for (int group = 0; group < lane_groups; ++group) {
        Words low = lows[group];
        Words other_highs = is_short ? Words{} : lows[lane_groups + group] ^ high;
        if (lanes != all_lanes) {
            const Words active = -((Words{} + (lanes >> (lanes_per_group * group))) >> places & 1);
            low = ((low ^ words.first) & active) ^ words.first;
            other_highs &= active;
        }
        wrong |= other_highs | Words(low - words.lowest > words.highest - words.lowest);
        differences |= low ^ words.first;
        const Words apart = low - low[0];
        alike |= (is_zero(apart) ? 1U : 0U) << group;
        in_step |= (is_zero(apart ^ steps) ? 1U : 0U) << group;
        reinterpret_cast<Words*>(&used)[group] = low;
    }
    if (!is_zero(wrong | (differences & (words.size - 1)))) return false;
    for (int lane = 0; lane < warp_size; ++lane) offsets[lane] = used[lane] + words.to_offset;
    spread.alike = alike;
    spread.in_step = in_step;
    spread.layout = is_zero(differences) ? Layout::uniform : Layout::scattered;
    return true;
}

}  // namespace warpbook::simulator::machine
