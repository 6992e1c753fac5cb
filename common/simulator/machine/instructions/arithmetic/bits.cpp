// Logic, shifts and bit fields.
#include <algorithm>

#include "simulator/machine/instructions/arithmetic/addressing.hpp"
#include "simulator/machine/instructions/arithmetic/per_thread.hpp"
#include "simulator/machine/instructions/families.hpp"

namespace warpbook::simulator::machine {
namespace {
namespace bits {

using std::int32_t, std::int64_t, std::uint32_t, std::uint64_t;

enum class Permutation : std::uint8_t { f4e, b4e, rc8, ecl, ecr, rc16, by_operand };

struct Modes {
    ptx::Type type{};
    bool clamp = false;         // A position past the word stays there, and does not wrap.
    bool shifts_right = false;  // shf
    bool from_top = false;      // bfind.shiftamt
    Permutation permutation = Permutation::by_operand;
};

uint32_t both(uint32_t a, uint32_t b) {
    return a & b;
}
uint32_t either(uint32_t a, uint32_t b) {
    return a | b;
}
uint32_t opposite(uint32_t predicate) {
    return predicate ^ 1;
}
uint32_t differing(uint32_t a, uint32_t b) {
    return a ^ b;
}

// A shift past the width gives zeros, or copies of the sign.
template <class T>
T shift_left(T a, uint32_t by) {
    return by < 8 * sizeof(T) ? a << by : 0;
}
template <class T>
T shift_right(T a, uint32_t by) {
    const T shifted = a >> std::min<uint32_t>(by, 8 * sizeof(T) - 1);
    return std::is_signed_v<T> || by < 8 * sizeof(T) ? shifted : 0;
}

uint64_t ones(uint64_t count) {
    return count >= 64 ? ~0ULL : (1ULL << count) - 1;
}

template <auto formula, Propagation propagation>
void decode_logic(Decoder& decoder) {
    const ptx::Type type = decoder.type();
    const Operand a = decoder.source(1, type);
    if (decoder.name() == "not" && type == predicate_type) {
        decoder.emit(run_negation, propagation, {decoder.destination(0, type)}, {a});
        return;
    }
    const Operand b =
        decoder.name() == "not" ? decoder.constant(ones(type.bits), type) : decoder.source(2, type);
    const Operand to = decoder.destination(0, type);
    // Word by word, so that a 64-bit form needs no loop of its own.
    for (int word = 0; word < to.rows(); ++word)
        decoder.emit(lanewise<formula>, propagation, {to.word(word)}, {a.word(word), b.word(word)});
}

void decode_shift(Decoder& decoder) {
    const ptx::Type type = decoder.type();
    Handler run = type.bits == 64 ? run_wide_shift_left : lanewise<shift_left<uint32_t>>;
    if (decoder.name() == "shr" && type.is_signed()) {
        run = type.bits == 64   ? lanewise<shift_right<int64_t>>
              : type.bits == 32 ? lanewise<shift_right<int32_t>>
                                : lanewise<shift_right<std::int16_t>>;
    } else if (decoder.name() == "shr") {
        run = type.bits == 64   ? lanewise<shift_right<uint64_t>>
              : type.bits == 32 ? lanewise<shift_right<uint32_t>>
                                : lanewise<shift_right<std::uint16_t>>;
    }
    decoder.emit_formula(run, type, {type, word_type}).propagation = Propagation::bitwise;
}

uint64_t position(const Modes& modes, uint64_t given) {
    return modes.clamp ? std::min<uint64_t>(given, 32) : given % 32;
}

Outputs funnel_shift(const Modes& modes, const Inputs& in) {
    const uint64_t joined = in[1] << 32 | in[0];
    const uint64_t by = position(modes, in[2]);
    return modes.shifts_right ? joined >> by : joined << by >> 32;
}

Outputs bit_mask(const Modes& modes, const Inputs& in) {
    return ones(position(modes, in[1])) << position(modes, in[0]);
}

Outputs extend_from_bit(const Modes& modes, const Inputs& in) {
    const uint64_t width = position(modes, in[1]);
    const bool negative = modes.type.is_signed() && width > 0 && (in[0] >> (width - 1) & 1) != 0;
    return negative ? in[0] | ~ones(width) : in[0] & ones(width);
}

Outputs look_up_table(const Modes&, const Inputs& in) {
    uint64_t result = 0;
    for (int row = 0; row < 8; ++row) {
        const auto literal = [&](int input) {
            return (row >> (2 - input) & 1) != 0 ? in[input] : ~in[input];
        };
        if ((in[3] >> row & 1) != 0) result |= literal(0) & literal(1) & literal(2);
    }
    return result;
}

Outputs permute(const Modes& modes, const Inputs& in) {
    // The selectors of each fixed Permutation, for each value of the low two bits.
    static constexpr uint32_t fixed[][4] = {
        {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123}, {0x0000, 0x1111, 0x2222, 0x3333},
        {0x3210, 0x3211, 0x3222, 0x3333}, {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232},
    };
    const uint64_t selectors = modes.permutation == Permutation::by_operand
                                   ? in[2]
                                   : fixed[static_cast<int>(modes.permutation)][in[2] % 4];
    const uint64_t bytes = in[1] << 32 | in[0];
    uint64_t result = 0;
    for (int at = 0; at < 4; ++at) {
        const uint64_t selector = selectors >> (4 * at) & 0xF;
        const uint64_t byte = bytes >> (8 * (selector % 8)) & 0xFF;
        result |= (selector < 8 ? byte : (byte >> 7) * 0xFF) << (8 * at);
    }
    return result;
}

Outputs count_ones(const Modes&, const Inputs& in) {
    return std::popcount(in[0]);
}
Outputs leading_zeros(const Modes& modes, const Inputs& in) {
    return modes.type.bits - std::bit_width(in[0]);
}
Outputs is_zero(const Modes&, const Inputs& in) {
    return in[0] == 0 ? 1 : 0;
}

Outputs reverse(const Modes& modes, const Inputs& in) {
    uint64_t result = 0;
    for (int bit = 0; bit < modes.type.bits; ++bit) result = result << 1 | (in[0] >> bit & 1);
    return result;
}

Outputs find_top_bit(const Modes& modes, const Inputs& in) {
    const bool negative = modes.type.is_signed() && static_cast<int64_t>(in[0]) < 0;
    const uint64_t width = std::bit_width(negative ? ~in[0] : in[0]);
    return width == 0 ? ~0ULL : modes.from_top ? modes.type.bits - width : width - 1;
}

Outputs find_nth_bit(const Modes&, const Inputs& in) {
    const auto offset = static_cast<int32_t>(in[2]);
    int64_t remaining = std::max<int64_t>(std::abs(int64_t{offset}), 1);
    const int step = offset > 0 ? 1 : -1;
    for (uint64_t at = in[1]; at < 32; at += step) {
        if ((in[0] >> at & 1) != 0 && --remaining == 0) return at;
        if (offset == 0) break;
    }
    return ~0ULL;
}

Outputs extract_field(const Modes& modes, const Inputs& in) {
    const uint64_t start = in[1] & 0xFF;
    const uint64_t length = in[2] & 0xFF;
    if (length == 0) return 0;
    if (!modes.type.is_signed()) return shift_right(in[0], start) & ones(length);
    const auto field = static_cast<uint64_t>(shift_right(static_cast<int64_t>(in[0]), start));
    const bool negative = (field >> std::min<uint64_t>(length - 1, 63) & 1) != 0;
    return negative ? field | ~ones(length) : field & ones(length);
}

Outputs insert_field(const Modes&, const Inputs& in) {
    const uint64_t field = shift_left(ones(in[3] & 0xFF), in[2] & 0xFF);
    return (in[1] & ~field) | (shift_left(in[0], in[2] & 0xFF) & field);
}

// `values` operands of the instruction's type, then words up to the instruction's number of operands.
template <auto formula, int values, bool counts = false>
void decode_per_thread(Decoder& decoder) {
    Operands in;
    for (std::size_t at = 1; at < std::min(decoder.operand_count(), Inputs{}.size() + 1); ++at) {
        in.push_back(decoder.source(at, at <= values ? decoder.type() : word_type));
    }
    const auto permutation = decoder.take_enum<Permutation>({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
    const Modes modes{.type = decoder.type(),
                      .clamp = decoder.take("clamp"),
                      .shifts_right = decoder.take("r"),
                      .from_top = decoder.take("shiftamt"),
                      .permutation = permutation.value_or(Permutation::by_operand)};
    decoder.emit(per_thread(formula, modes), Propagation::bitwise,
                 {decoder.destination(0, counts ? word_type : modes.type)}, in);
    decoder.take("l");
    decoder.take("wrap");
}

const Family bit_family = {
    {"and", decode_logic<both, Propagation::bitwise_and>},
    {"or", decode_logic<either, Propagation::bitwise_or>},
    {"xor", decode_logic<differing, Propagation::bitwise>},
    {"not", decode_logic<differing, Propagation::bitwise>},
    {"shl", decode_shift},
    {"shr", decode_shift},
    {"cnot", decode_per_thread<is_zero, 1>},
    {"shf", decode_per_thread<funnel_shift, 2>},
    {"bmsk", decode_per_thread<bit_mask, 0>},
    {"szext", decode_per_thread<extend_from_bit, 1>},
    {"lop3", decode_per_thread<look_up_table, 3>},
    {"prmt", decode_per_thread<permute, 2>},
    {"popc", decode_per_thread<count_ones, 1, true>},
    {"clz", decode_per_thread<leading_zeros, 1, true>},
    {"bfind", decode_per_thread<find_top_bit, 1, true>},
    {"fns", decode_per_thread<find_nth_bit, 1>},
    {"brev", decode_per_thread<reverse, 1>},
    {"bfe", decode_per_thread<extract_field, 1>},
    {"bfi", decode_per_thread<insert_field, 2>},
};

}  // namespace bits
}  // namespace

[[gnu::flatten]] void run_negation(Warp& warp, const Op& op, Mask lanes) {
    lanewise<bits::opposite>(warp, op, lanes);
}

Operand emit_negation(Decoder& decoder, Operand predicate) {
    const Operand negated = decoder.temporary(predicate_type);
    decoder.emit(run_negation, Propagation::bitwise, {negated}, {predicate});
    return negated;
}

}  // namespace warpbook::simulator::machine
