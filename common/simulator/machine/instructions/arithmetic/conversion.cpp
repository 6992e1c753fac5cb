// cvt: between integers and floating-point numbers of every width.
#include <algorithm>
#include <cmath>

#include "simulator/machine/instructions/arithmetic/addressing.hpp"
#include "simulator/machine/instructions/arithmetic/non_finite.hpp"
#include "simulator/machine/instructions/families.hpp"

namespace warpbook::simulator::machine {
namespace {
namespace conversion {

using std::int32_t, std::int64_t, std::uint32_t, std::uint64_t;
using Wide = __int128;

struct Modes : RealModes {
    ptx::Type source_type{};
    bool to_whole_number = false;
    bool relu = false;
};

constexpr ptx::Type single_type{ptx::Type::Class::real, 32};

template <class To, class From>
To cast(From value) {
    return static_cast<To>(value);
}

Wide smallest(ptx::Type type) {
    return type.is_signed() ? -(Wide{1} << (type.bits - 1)) : 0;
}
Wide largest(ptx::Type type) {
    return (Wide{1} << (type.bits - (type.is_signed() ? 1 : 0))) - 1;
}

Outputs saturate_integer(const Modes& modes, const Inputs& in) {
    const Wide value = modes.source_type.is_signed() ? Wide{static_cast<int64_t>(in[0])} : Wide{in[0]};
    return static_cast<uint64_t>(std::clamp(value, smallest(modes.type), largest(modes.type)));
}

Outputs integer_to_real(const Modes& modes, const Inputs& in) {
    const auto as = [&]<class Real>(Real) {
        return modes.source_type.is_signed() ? static_cast<Real>(static_cast<int64_t>(in[0]))
                                             : static_cast<Real>(in[0]);
    };
    // Straight to float, since a 64-bit integer would be rounded twice on the way through double.
    return bits_from_real(modes.type == single_type ? as(0.0F) : as(0.0), modes.type, modes);
}

// .ftz applies to single precision alone.
double read_real(const Modes& modes, uint64_t bits) {
    return real_from_bits(bits, modes.source_type, modes.flush && modes.source_type == single_type);
}

Outputs real_to_integer(const Modes& modes, const Inputs& in) {
    const double value = std::nearbyint(read_real(modes, in[0]));
    if (std::isnan(value)) {
        const bool to_top_bit = modes.source_type.bits == 64 || modes.type.bits == 64;
        return to_top_bit ? 1ULL << (modes.type.bits - 1) : 0;
    }
    const auto whole = static_cast<Wide>(std::clamp(value, -0x1p65, 0x1p65));
    return static_cast<uint64_t>(std::clamp(whole, smallest(modes.type), largest(modes.type)));
}

// The conversions that keep a NaN's sign and payload: those that only move bits, and those with a double.
std::optional<uint64_t> converted_nan(const Modes& modes, uint64_t bits) {
    const ptx::Type to = modes.type;
    const ptx::Type from = modes.source_type;
    if (modes.saturate || !std::isnan(read_real(modes, bits))) return std::nullopt;
    if (to.of == ptx::Type::Class::tensor_float) return bits >> 13 << 13;
    if (from.of == ptx::Type::Class::bfloat && to == single_type) return bits << 16;
    if (from.bits != 64 && to.bits != 64) return std::nullopt;
    if (modes.flush && from == single_type) bits = bits_from_real(NAN, from, {});
    const uint64_t quiet = std::bit_cast<uint64_t>(read_real(modes, bits)) | 1ULL << 51;
    // The exponent is all ones in every format, so narrowing drops its surplus bits and the payload's end.
    const int surplus = to.bits == 64 ? 0 : to == ptx::Type{ptx::Type::Class::real, 16} ? 6 : 3;
    return ((quiet & 1ULL << 63) | quiet << (surplus + 1) >> 1) >> (64 - to.bits);
}

// A packed result takes its upper half from the first operand.
Outputs real_to_real(const Modes& modes, const Inputs& in) {
    if (const auto nan = converted_nan(modes, in[0])) return *nan;
    Modes writing = modes;
    writing.flush = modes.flush && modes.type == single_type;
    uint64_t result = 0;
    for (int element = 0; element < modes.type.count; ++element) {
        double value = read_real(modes, in[element]);
        if (modes.to_whole_number) value = std::nearbyint(value);
        if (modes.relu && value <= 0) value = 0;
        result = result << 16 | bits_from_real(value, modes.type, writing);
    }
    return result;
}

Handler widening(int bytes, bool is_signed) {
    if (bytes == 1)
        return is_signed ? lanewise<cast<int32_t, std::int8_t>> : lanewise<cast<uint32_t, std::uint8_t>>;
    return is_signed ? lanewise<cast<int32_t, std::int16_t>> : lanewise<cast<uint32_t, std::uint16_t>>;
}

void emit_integer_conversion(Decoder& decoder, ptx::Type to_type, ptx::Type from_type) {
    const Operand from = decoder.source(1, from_type);
    const Operand to = decoder.destination(0, to_type);
    if (from.bytes < to.bytes) {
        emit_widening(decoder, to, from);
        if (to.bytes >= 4) return;
    }
    // What is cut off is replaced by the result's own extension, in case its register is wider.
    emit_widening(decoder, to, {from.bytes < to.bytes ? to.row : from.row, to.bytes, to.is_signed});
}

// As a cast in C++, but it saturates, and a NaN gives 0.
int32_t truncated(float value) {
    const auto whole = static_cast<int32_t>(value > -0x1p31F && value < 0x1p31F ? value : 0);
    return value >= 0x1p31F ? INT32_MAX : value <= -0x1p31F ? INT32_MIN : whole;
}

float saturated_single(float value) {
    return value > 0 ? std::min(value, 1.0F) : 0.0F;
}

float rounded_down(float value) {
    return canonical(std::floor(value));
}

// A NaN keeps its sign and payload, and becomes quiet.
double widened(float value) {
    return value;
}

// The conversions that ordinary programs are full of.
Handler vectorised_conversion(std::string_view opcode) {
    const std::pair<std::string_view, Handler> common[] = {
        {"cvt.rn.f32.s32", lanewise<cast<float, int32_t>>},
        {"cvt.rn.f64.s32", lanewise<cast<double, int32_t>>},
        {"cvt.rn.f32.u32", lanewise<cast<float, uint32_t>>},
        {"cvt.rn.f64.u32", lanewise<cast<double, uint32_t>>},
        {"cvt.rn.f32.u16", lanewise<cast<float, std::uint16_t>>},
        {"cvt.rzi.s32.f32", lanewise<truncated>},
        {"cvt.sat.f32.f32", lanewise<saturated_single>},
        {"cvt.rmi.f32.f32", lanewise<rounded_down>},
        {"cvt.f64.f32", lanewise<widened>},
    };
    const auto* found = std::ranges::find(common, opcode, &std::pair<std::string_view, Handler>::first);
    return found == std::end(common) ? nullptr : found->second;
}

// Two saturated values side by side, below what is left of a third.
Outputs saturate_and_pack(const Modes& modes, const Inputs& in) {
    const int bits = modes.type.bits;
    const auto field = [&](uint64_t value) {
        return saturate_integer(modes, {value}).values[0] & low_bytes(bits / 8);
    };
    return in[2] << (2 * bits) | field(in[0]) << bits | field(in[1]);
}

void run_narrowing(Warp& warp, const Op& op, Mask lanes, PerThread<Modes> call) {
    run_traced_per_thread(warp, op, lanes, call, "cvt", call.modes.source_type);
}

void decode_convert(Decoder& decoder) {
    Modes modes{take_real_modes(decoder), decoder.type(1)};
    const ptx::Type to = modes.type;
    const ptx::Type from = modes.source_type;
    if (decoder.take("pack")) {
        const BoundHandler run = per_thread(saturate_and_pack, modes);
        to.bits == 16 ? decoder.emit_formula(run, word_type, {from, from})
                      : decoder.emit_formula(run, word_type, {from, from, word_type});
        return;
    }
    if (const auto rounding = decoder.take_enum<Rounding>({"rni", "rzi", "rmi", "rpi"})) {
        modes.rounding = *rounding;
        modes.to_whole_number = true;
    }
    modes.relu = decoder.take("relu");
    if (!to.is_floating() && !from.is_floating() && !modes.saturate) {
        emit_integer_conversion(decoder, to, from);
        return;
    }
    const Handler vectorised = vectorised_conversion(decoder.opcode());
    const auto formula = from.is_floating() ? (to.is_floating() ? real_to_real : real_to_integer)
                                            : (to.is_floating() ? integer_to_real : saturate_integer);
    BoundHandler run = vectorised ? vectorised : per_thread(formula, modes, modes.rounding);
    if (from.is_floating() && to.is_floating() && to.bits < from.bits)
        run = with_data<run_narrowing>({formula, modes, modes.rounding});
    to.count == 2 ? decoder.emit_formula(run, to, {from, from}) : decoder.emit_formula(run, to, {from});
}

const Family conversion_family = {{"cvt", decode_convert}};

}  // namespace conversion
}  // namespace

void emit_widening(Decoder& decoder, Operand to, Operand from) {
    const bool extends = to.bytes == 8 && from.bytes < 8;
    if (from.bytes < 4) {
        const Operand word = extends ? decoder.temporary(word_type) : Operand{to.row, 4};
        decoder.emit(conversion::widening(from.bytes, from.is_signed), Propagation::convert, {word}, {from});
        from = {word.row, 4, from.is_signed};
    } else if (!extends) {
        decoder.emit_copy({to.row, from.bytes}, from);
    }
    if (extends) decoder.emit(run_extension, Propagation::convert, {to}, {from});
}

}  // namespace warpbook::simulator::machine
