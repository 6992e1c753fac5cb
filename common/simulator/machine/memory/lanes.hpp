// The 32 lanes of a warp: sets of them, and one word for each. The loops here are written to vectorise.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace warpbook::simulator::machine {

inline constexpr int warp_size = 32;

using Mask = std::uint32_t;
inline constexpr Mask all_lanes = ~Mask{0};

template <class T>
using PerLane = std::array<T, warp_size>;

struct alignas(64) Row : PerLane<std::uint32_t> {};

constexpr Mask lane_bit(int lane) {
    return Mask{1} << lane;
}

constexpr bool has_lane(Mask mask, int lane) {
    return (mask & lane_bit(lane)) != 0;
}

constexpr int first_lane(Mask mask) {
    return std::countr_zero(mask);
}

// for (const int lane : Lanes(mask))
class Lanes {
public:
    explicit Lanes(Mask mask) : rest_(mask) {}

    Lanes begin() const { return *this; }
    static Lanes end() { return Lanes(0); }
    bool operator==(const Lanes&) const = default;
    int operator*() const { return first_lane(rest_); }
    void operator++() { rest_ &= rest_ - 1; }

private:
    Mask rest_;
};

inline constexpr PerLane<Mask> lane_bits = [] {
    PerLane<Mask> bits{};
    for (int lane = 0; lane < warp_size; ++lane) bits[lane] = lane_bit(lane);
    return bits;
}();

template <class Condition>
Mask lanes_where(Condition condition) {
    Mask mask = 0;
    for (int lane = 0; lane < warp_size; ++lane)
        mask |= lane_bits[lane] & -static_cast<Mask>(condition(lane));
    return mask;
}

// Every branch asks this, and no compiler finds the instruction for it.
[[gnu::always_inline]] inline Mask lanes_not_zero(const Row& row) {
#ifdef __AVX2__
    // NOLINTBEGIN(portability-simd-intrinsics)
    Mask zeros = 0;
    for (int first = 0; first < warp_size; first += 8) {
        const __m256i words = _mm256_load_si256(reinterpret_cast<const __m256i*>(&row[first]));
        const __m256i is_zero = _mm256_cmpeq_epi32(words, _mm256_setzero_si256());
        zeros |= static_cast<Mask>(_mm256_movemask_ps(_mm256_castsi256_ps(is_zero))) << first;
    }
    return ~zeros;
    // NOLINTEND(portability-simd-intrinsics)
#else
    return lanes_where([&](int lane) { return row[lane] != 0; });
#endif
}

// A 64-bit value as it lies in two rows. Arithmetic on these needs no shuffling of words.
struct Halves {
    std::uint32_t low = 0;
    std::uint32_t high = 0;
};

inline Row broadcast(std::uint32_t word) {
    Row row;
    row.fill(word);
    return row;
}

// Inlined, this would slow the common case in which all lanes run.
[[gnu::noinline]] void blend(Row& to, const Row& from, Mask lanes);

[[gnu::always_inline]] inline void assign(Row& to, const Row& from, Mask lanes) {
    if (lanes == all_lanes) [[likely]] {
        to = from;
    } else {
        blend(to, from, lanes);
    }
}

}  // namespace warpbook::simulator::machine
