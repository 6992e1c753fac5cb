// Integer arithmetic.
#include <algorithm>
#include <limits>

#include "simulator/machine/instructions/arithmetic/addressing.hpp"
#include "simulator/machine/instructions/arithmetic/per_thread.hpp"
#include "simulator/machine/instructions/families.hpp"

namespace warpbook::simulator::machine {
namespace {
namespace integer {

using std::int32_t, std::int64_t, std::uint32_t, std::uint64_t;
using Wide = __int128;

enum class Part : std::uint8_t { low, high, wide };

struct Modes {
    ptx::Type type{};
    Part part = Part::low;  // Of a product.
    bool saturate = false;
};
using Formula = PerThread<Modes>::Formula;

// Sixteen-bit forms use the 32-bit loops wherever the upper bits cannot reach the lower ones.
template <class T>
T add(T a, T b) {
    return a + b;
}
template <class T>
T subtract(T a, T b) {
    return a - b;
}
template <class T>
T negate(T a) {
    return -a;
}
template <class T>
T multiply(T a, T b) {
    return a * b;
}
template <class T>
T multiply_add(T a, T b, T c) {
    return a * b + c;
}
template <class T>
uint64_t multiply_wide(T a, T b) {
    return static_cast<uint64_t>(int64_t{a}) * static_cast<uint64_t>(int64_t{b});
}
template <class T>
uint32_t multiply_high(T a, T b) {
    return static_cast<uint32_t>(multiply_wide(a, b) >> 32);
}
template <class T>
uint64_t multiply_add_wide(T a, T b, uint64_t c) {
    return multiply_wide(a, b) + c;
}
uint32_t magnitude(int32_t a) {
    return a < 0 ? -static_cast<uint32_t>(a) : a;
}
template <class T>
T least(T a, T b) {
    return std::min(a, b);
}
template <class T>
T greatest(T a, T b) {
    return std::max(a, b);
}

// Through double, which is exact for 32 bits and vectorises. Division by zero gives all ones, as on a GPU.
int32_t quotient(int32_t a, int32_t b) {
    const bool plain = (b != 0) & (b != -1);
    const auto result = static_cast<int32_t>(static_cast<double>(a) / (plain ? b : 1));
    return plain ? result : b == 0 ? -1 : static_cast<int32_t>(-static_cast<uint32_t>(a));
}
int32_t remainder(int32_t a, int32_t b) {
    return b == 0 ? -1 : static_cast<int32_t>(uint32_t(a) - uint32_t(quotient(a, b)) * uint32_t(b));
}
uint32_t unsigned_quotient(uint32_t a, uint32_t b) {
    const auto as_double = [](uint32_t x) { return static_cast<int32_t>(x ^ 0x80000000) + 0x1p31; };
    // By 2 or more, the quotient fits in an int.
    const auto result = static_cast<int32_t>(as_double(a) / as_double(std::max(b, 2U)));
    return b == 0 ? ~0U : b == 1 ? a : result;
}
uint32_t unsigned_remainder(uint32_t a, uint32_t b) {
    return b == 0 ? ~0U : a - unsigned_quotient(a, b) * b;
}

Wide number(const Modes& modes, uint64_t extended) {
    return modes.type.is_signed() ? Wide{static_cast<int64_t>(extended)} : Wide{extended};
}

uint64_t saturated(Wide value) {
    using Limits = std::numeric_limits<int32_t>;
    return static_cast<uint64_t>(std::clamp<Wide>(value, Limits::min(), Limits::max()));
}

uint64_t product_part(const Modes& modes, uint64_t a, uint64_t b) {
    const auto product =
        static_cast<__uint128_t>(number(modes, a)) * static_cast<__uint128_t>(number(modes, b));
    return static_cast<uint64_t>(modes.part == Part::high ? product >> modes.type.bits : product);
}

Outputs any_multiply_add(const Modes& modes, const Inputs& in) {
    const uint64_t product = product_part(modes, in[0], in[1]);
    return modes.saturate ? saturated(number(modes, product) + number(modes, in[2])) : product + in[2];
}

Outputs multiply_add_24(const Modes& modes, const Inputs& in) {
    const auto low_24 = [&](uint64_t x) { return Datum{x}.narrowed(3, modes.type.is_signed()).value; };
    const auto product =
        static_cast<int64_t>(low_24(in[0]) * low_24(in[1])) >> (modes.part == Part::high ? 16 : 0);
    return modes.saturate ? saturated(product + number(modes, in[2])) : product + in[2];
}

// a + b + carry in the type's width, and the carry out.
Outputs sum_with_carry(const Modes& modes, uint64_t a, uint64_t b, uint64_t carry) {
    const uint64_t width = low_bytes(modes.type.bytes());
    const Wide sum = Wide{a & width} + (b & width) + carry;
    return {static_cast<uint64_t>(sum), static_cast<uint64_t>(sum >> modes.type.bits)};
}

Outputs add_with_carry(const Modes& modes, const Inputs& in) {
    return sum_with_carry(modes, in[0], in[1], in[2]);
}
// After a subtraction the hardware's flag is set when there was no borrow.
Outputs subtract_with_carry(const Modes& modes, const Inputs& in) {
    return sum_with_carry(modes, in[0], ~in[1], in[2]);
}
Outputs multiply_add_with_carry(const Modes& modes, const Inputs& in) {
    return sum_with_carry(modes, product_part(modes, in[0], in[1]), in[2], in[3]);
}

bool is_integer(const Decoder& decoder) {
    return !decoder.type().is_floating();
}

Handler by_width(const Decoder& decoder, Handler up_to_32, Handler for_64) {
    return decoder.type().bits == 64 ? for_64 : up_to_32;
}

bool uses_carry(const Decoder& decoder) {
    return decoder.name().ends_with('c') || decoder.has("cc");
}

void connect_carry(Decoder& decoder, Op& op, bool default_carry) {
    const bool reads = decoder.name().ends_with('c');
    op.in.push_back(reads ? decoder.carry() : decoder.constant(default_carry, predicate_type));
    if (decoder.take("cc")) op.out.push_back(decoder.carry());
}

template <int sign>
Outputs saturating_add(const Modes& modes, const Inputs& in) {
    return saturated(number(modes, in[0]) + sign * number(modes, in[1]));
}

// add, addc, sub and subc.
void decode_add(Decoder& decoder) {
    const Modes modes{decoder.type()};
    const bool adds = decoder.name().starts_with("add");
    const ptx::Operand& addend = decoder.operand(2);
    const auto local = decoder.source_variable(decoder.operand(1), addend.value);
    if (uses_carry(decoder)) {
        const Formula formula = adds ? add_with_carry : subtract_with_carry;
        connect_carry(decoder, decoder.emit_formula(per_thread(formula, modes), 2), !adds);
    } else if (decoder.take("sat")) {
        const Formula formula = adds ? &saturating_add<1> : &saturating_add<-1>;
        decoder.emit_formula(per_thread(formula, modes), 2);
    } else if (!adds) {
        decoder.emit_formula(by_width(decoder, lanewise<subtract<uint32_t>>, lanewise<subtract<uint64_t>>),
                             2);
    } else if (local && addend.kind == ptx::Operand::Kind::integer) {
        emit_frame_address(decoder, decoder.destination(0, modes.type), {*local, addend.value});
    } else {
        decoder.emit_formula(by_width(decoder, lanewise<add<uint32_t>>, run_wide_add), 2);
    }
}

// mul, mad, madc, mul24 and mad24.
void decode_multiply(Decoder& decoder) {
    const ptx::Type type = decoder.type();
    const Part part = decoder.take_enum<Part>({"lo", "hi", "wide"}).value_or(Part::low);
    const bool adds = decoder.name().starts_with("mad");
    const bool is_24 = decoder.name().ends_with("24");
    const bool carries = uses_carry(decoder);
    ptx::Type result = type;
    if (part == Part::wide) result.bits *= 2;

    const Formula formula = is_24 ? multiply_add_24 : carries ? multiply_add_with_carry : any_multiply_add;
    BoundHandler run = per_thread(formula, {type, part, decoder.take("sat")});
    const ptx::Operand& factor = decoder.operand(2);
    const auto scale = static_cast<uint64_t>(factor.kind == ptx::Operand::Kind::integer ? factor.value : 0);
    if (part == Part::low && !is_24 && !carries) {
        run = adds ? by_width(decoder, lanewise<multiply_add<uint32_t>>, lanewise<multiply_add<uint64_t>>)
                   : by_width(decoder, lanewise<multiply<uint32_t>>, lanewise<multiply<uint64_t>>);
    } else if (part == Part::wide && adds && type.bits == 32) {
        run = type.is_signed() ? lanewise<multiply_add_wide<int32_t>> : lanewise<multiply_add_wide<uint32_t>>;
    } else if (part == Part::wide && type.bits == 32) {
        run = type.is_signed() ? lanewise<multiply_wide<int32_t>> : lanewise<multiply_wide<uint32_t>>;
        if (std::has_single_bit(scale) && scale < 1U << 31) run = shifted_extension(std::countr_zero(scale));
    } else if (part == Part::high && !adds && !is_24 && type.bits == 32) {
        run = type.is_signed() ? lanewise<multiply_high<int32_t>> : lanewise<multiply_high<uint32_t>>;
    }
    Op& op = adds ? decoder.emit_formula(run, result, {type, type, result})
                  : decoder.emit_formula(run, result, {type, type});
    if (carries) connect_carry(decoder, op, false);
}

// Two operands: vectorised for 32 bits, where they are common.
template <auto for_signed, auto for_unsigned, Formula for_others>
void decode_binary(Decoder& decoder) {
    const ptx::Type type = decoder.type();
    const Handler run = type.is_signed() ? lanewise<for_signed> : lanewise<for_unsigned>;
    decoder.emit_formula(type.bits == 32 ? run : per_thread(for_others, {type}), 2);
}

Outputs any_least(const Modes& modes, const Inputs& in) {
    return number(modes, in[0]) < number(modes, in[1]) ? in[0] : in[1];
}
Outputs any_greatest(const Modes& modes, const Inputs& in) {
    return number(modes, in[0]) > number(modes, in[1]) ? in[0] : in[1];
}
// Dividing 128 bits is slow, and only the most negative number over -1 would need them.
Outputs any_quotient(const Modes& modes, const Inputs& in) {
    if (in[1] == 0) return ~0ULL;
    if (!modes.type.is_signed()) return in[0] / in[1];
    return in[1] == ~0ULL ? -in[0] : static_cast<int64_t>(in[0]) / static_cast<int64_t>(in[1]);
}
Outputs any_remainder(const Modes& modes, const Inputs& in) {
    return in[1] == 0 ? ~0ULL : in[0] - any_quotient(modes, in).values[0] * in[1];
}
Outputs absolute(const Modes& modes, const Inputs& in) {
    return number(modes, in[0]) < 0 ? -in[0] : in[0];
}
Outputs add_absolute_difference(const Modes& modes, const Inputs& in) {
    return in[2] + (number(modes, in[0]) < number(modes, in[1]) ? in[1] - in[0] : in[0] - in[1]);
}

template <Formula formula, int sources>
void decode_rare(Decoder& decoder) {
    decoder.emit_formula(per_thread(formula, {decoder.type()}), sources);
}

void decode_absolute(Decoder& decoder) {
    const ptx::Type type = decoder.type();
    decoder.emit_formula(type.bits == 32 ? lanewise<magnitude> : per_thread(absolute, {type}), 1);
}

void decode_negate(Decoder& decoder) {
    decoder.emit_formula(by_width(decoder, lanewise<negate<uint32_t>>, lanewise<negate<uint64_t>>), 1);
}

// dp4a and dp2a: the elements of a, times as many bytes of b.
struct DotProduct {
    bool a_is_signed = false;
    bool b_is_signed = false;
    int elements = 0;
    int first_byte = 0;  // Of b.
};

Outputs dot_product(const DotProduct& modes, const Inputs& in) {
    const int width = 4 / modes.elements;
    uint64_t sum = in[2];
    for (int i = 0; i < modes.elements; ++i) {
        sum += Datum{in[0] >> (8 * width * i)}.narrowed(width, modes.a_is_signed).value *
               Datum{in[1] >> (8 * (modes.first_byte + i))}.narrowed(1, modes.b_is_signed).value;
    }
    return sum;
}

void decode_dot_product(Decoder& decoder) {
    const DotProduct modes{.a_is_signed = decoder.type(0).is_signed(),
                           .b_is_signed = decoder.type(1).is_signed(),
                           .elements = decoder.name() == "dp4a" ? 4 : 2,
                           .first_byte = 2 * decoder.take_one_of({"lo", "hi"}).value_or(0)};
    decoder.emit_formula(per_thread(dot_product, modes), word_type, {word_type, word_type, word_type});
}

const Family integer_family = {
    {"add", decode_add, is_integer},
    {"addc", decode_add, is_integer},
    {"sub", decode_add, is_integer},
    {"subc", decode_add, is_integer},
    {"mul", decode_multiply, is_integer},
    {"mad", decode_multiply, is_integer},
    {"madc", decode_multiply, is_integer},
    {"mul24", decode_multiply, is_integer},
    {"mad24", decode_multiply, is_integer},
    {"div", decode_binary<quotient, unsigned_quotient, any_quotient>, is_integer},
    {"rem", decode_binary<remainder, unsigned_remainder, any_remainder>, is_integer},
    {"min", decode_binary<least<int32_t>, least<uint32_t>, any_least>, is_integer},
    {"max", decode_binary<greatest<int32_t>, greatest<uint32_t>, any_greatest>, is_integer},
    {"neg", decode_negate, is_integer},
    {"abs", decode_absolute, is_integer},
    {"sad", decode_rare<add_absolute_difference, 3>},
    {"dp4a", decode_dot_product},
    {"dp2a", decode_dot_product},
};

}  // namespace integer
}  // namespace

}  // namespace warpbook::simulator::machine
