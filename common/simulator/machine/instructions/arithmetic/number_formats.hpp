// The floating-point formats of PTX, by way of double, which holds every one of them exactly.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "simulator/ptx/module.hpp"

namespace warpbook::simulator::machine {

class Decoder;

enum class Rounding : std::uint8_t { nearest, zero, down, up, away };

struct RealModes {
    ptx::Type type{};
    Rounding rounding = Rounding::nearest;
    bool flush = false;  // Subnormal numbers count as zero.
    bool saturate = false;
};

// Single-precision arithmetic on a GPU gives this one NaN, whatever went in.
template <class... Inputs>
float canonical(float value, Inputs...) {
    return std::isnan(value) ? std::bit_cast<float>(0x7FFFFFFFU) : value;
}
// In double precision a NaN that goes in comes out, and one that is made from numbers is negative. So it is
// on x86, but Arm makes a positive one.
template <class... Inputs>
double canonical(double value, [[maybe_unused]] Inputs... inputs) {
#if !defined(__x86_64__)
    if (std::isnan(value) && !(std::isnan(inputs) || ...))
        return std::bit_cast<double>(0xFFF8000000000000ULL);
#endif
    return value;
}

// The tensor cores truncate a single-precision sum, though they round the others.
inline std::uint32_t truncated_bits(double sum) {
    const float rounded = canonical(static_cast<float>(sum));
    const bool rounded_up = std::isfinite(rounded) && std::abs(rounded) > std::abs(sum);
    return std::bit_cast<std::uint32_t>(rounded) - (rounded_up ? 1 : 0);
}

// One element of a type, packed or not. With `flush`, subnormal numbers become zero.
double real_from_bits(std::uint64_t bits, ptx::Type type, bool flush, int element = 0);
// Rounds as the host is set to round now, unless the modes say "away", then applies `flush` and `saturate`.
std::uint64_t bits_from_real(double value, ptx::Type type, const RealModes& modes);

// Takes the modifiers for rounding, .ftz and .sat.
RealModes take_real_modes(Decoder& decoder);

}  // namespace warpbook::simulator::machine
