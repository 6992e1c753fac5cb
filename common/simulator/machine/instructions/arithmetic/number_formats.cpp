#include "simulator/machine/instructions/arithmetic/number_formats.hpp"

#include <algorithm>
#include <cmath>

#include "simulator/machine/decoding/decoder.hpp"

namespace warpbook::simulator::machine {
namespace {

struct Format {
    int exponent_bits = 0;
    int fraction_bits = 0;
    int padding_bits = 0;  // Below the fraction, and zero.

    int bias() const { return (1 << (exponent_bits - 1)) - 1; }
    std::uint64_t infinity() const { return ((1ULL << exponent_bits) - 1) << fraction_bits; }
    std::uint64_t sign() const { return 1ULL << (exponent_bits + fraction_bits); }
};

Format format_of(ptx::Type type) {
    if (type.of == ptx::Type::Class::bfloat) return {8, 7};
    if (type.of == ptx::Type::Class::tensor_float) return {8, 10, 13};
    return type.bits == 16 ? Format{5, 10} : Format{8, 23};
}

std::uint64_t rounded_magnitude(double value, Format format, Rounding rounding) {
    if (std::isinf(value)) return format.infinity();
    if (value == 0) return 0;
    const int exponent = std::max(std::ilogb(value), 1 - format.bias());
    const double scaled = std::ldexp(value, format.fraction_bits - exponent);
    const auto steps = static_cast<std::uint64_t>(
        std::abs(rounding == Rounding::away ? std::round(scaled) : std::nearbyint(scaled)));
    // The leading one adds the last step of the exponent, and so does a fraction that rounds up to two.
    const std::uint64_t magnitude =
        (std::uint64_t(exponent + format.bias() - 1) << format.fraction_bits) + steps;
    const bool inwards =
        rounding == Rounding::zero || rounding == (value < 0 ? Rounding::up : Rounding::down);
    return std::min(magnitude, format.infinity() - (inwards ? 1 : 0));
}

}  // namespace

double real_from_bits(std::uint64_t bits, ptx::Type type, bool flush, int element) {
    if (type.bits == 64) return std::bit_cast<double>(bits);
    const Format format = format_of(type);
    bits = (bits >> (element * type.bits) & low_bytes(type.bits / 8)) >> format.padding_bits;
    const std::uint64_t sign = (bits & format.sign()) != 0 ? 1ULL << 63 : 0;
    const std::uint64_t magnitude = bits & (format.sign() - 1);
    const std::uint64_t fraction = bits & ((1ULL << format.fraction_bits) - 1);
    if (magnitude == fraction) {
        const double subnormal =
            flush ? 0 : std::ldexp(double(fraction), 1 - format.bias() - format.fraction_bits);
        return sign != 0 ? -subnormal : subnormal;
    }
    const std::uint64_t exponent =
        magnitude >= format.infinity() ? 0x7FF : (magnitude >> format.fraction_bits) + 1023 - format.bias();
    return std::bit_cast<double>(sign | exponent << 52 | fraction << (52 - format.fraction_bits));
}

std::uint64_t bits_from_real(double value, ptx::Type type, const RealModes& modes) {
    if (modes.saturate) value = value > 0 ? std::min(value, 1.0) : 0.0;
    if (type.bits == 64) return std::bit_cast<std::uint64_t>(value);
    const Format format = format_of(type);
    if (std::isnan(value)) return (format.sign() - 1) << format.padding_bits;
    std::uint64_t magnitude = rounded_magnitude(value, format, modes.rounding);
    // Whether a result is subnormal is judged with all its digits, as if the exponent could go lower.
    if (modes.flush && rounded_magnitude(2 * value, format, modes.rounding) >> format.fraction_bits < 2)
        magnitude = 0;
    return (magnitude | (std::signbit(value) ? format.sign() : 0)) << format.padding_bits;
}

RealModes take_real_modes(Decoder& decoder) {
    return {
        .type = decoder.type(),
        .rounding = decoder.take_enum<Rounding>({"rn", "rz", "rm", "rp", "rna"}).value_or(Rounding::nearest),
        .flush = decoder.take("ftz"),
        .saturate = decoder.take("sat")};
}

}  // namespace warpbook::simulator::machine
