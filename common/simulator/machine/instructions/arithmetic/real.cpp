// Floating-point arithmetic in every format. Plain single and double precision are vectorised; the other
// formats and modes go through double one thread at a time.
#include <cmath>

#include "simulator/machine/decoding/decoder.hpp"
#include "simulator/machine/instructions/arithmetic/non_finite.hpp"

namespace warpbook::simulator::machine {
namespace {
namespace real {

using std::uint64_t;

struct Modes : RealModes {
    bool relu = false;
    bool keeps_nan = false;
    bool approximate = false;
};

template <class T>
T add(T a, T b) {
    return canonical(a + b, a, b);
}
template <class T>
T subtract(T a, T b) {
    return canonical(a - b, a, b);
}
template <class T>
T multiply(T a, T b) {
    return canonical(a * b, a, b);
}
template <class T>
T divide(T a, T b) {
    return canonical(a / b, a, b);
}
template <class T>
T multiply_add(T a, T b, T c) {
    return canonical(std::fma(a, b, c), a, b, c);
}
template <class T>
T negate(T a) {
    return canonical(-a, a);
}
template <class T>
T absolute(T a) {
    return canonical(std::abs(a), a);
}
template <class T>
T square_root(T a) {
    return canonical(std::sqrt(a), a);
}
template <class T>
T reciprocal(T a) {
    return canonical(1 / a, a);
}
// A NaN loses against a number, and -0 is less than +0.
template <class T>
T least(T a, T b) {
    return canonical(a < b || std::isnan(b) || (a == b && std::signbit(a)) ? a : b, a, b);
}
template <class T>
T greatest(T a, T b) {
    return canonical(a > b || std::isnan(b) || (a == b && !std::signbit(a)) ? a : b, a, b);
}

using Reals = std::array<double, 3>;
using Formula = double (*)(const Modes&, const Reals&);

template <auto formula, std::size_t... position>
double call(const Modes&, const Reals& in) {
    return formula(in[position]...);
}

// Double has more than twice the digits of the narrower formats, so rounding twice is harmless for a sum,
// product, quotient or root. For a multiply-add it is not: there an inexact result gets an odd last digit.
double any_multiply_add(const Modes& modes, const Reals& in) {
    double result = std::fma(in[0], in[1], in[2]);
    if (modes.type.bits < 64 && modes.rounding == Rounding::nearest && std::isfinite(result)) {
        const double product = in[0] * in[1];
        const double share = result - product;
        const double error = (product - (result - share)) + (in[2] - share);
        if (error != 0 && std::bit_cast<uint64_t>(result) % 2 == 0)
            result = std::nextafter(result, error * INFINITY);
    }
    return modes.relu && result <= 0 ? 0.0 : result;
}

template <auto choose>
double any_extreme(const Modes& modes, const Reals& in) {
    return modes.keeps_nan && std::isunordered(in[0], in[1]) ? NAN : choose(in[0], in[1]);
}

// div.approx multiplies by a reciprocal, which is zero for the largest divisors.
double any_divide(const Modes& modes, const Reals& in) {
    const bool vanishes = modes.approximate && std::abs(in[1]) > 0x1p126;
    return vanishes ? in[0] * std::copysign(0.0, in[1]) : in[0] / in[1];
}

// The double-precision approximations with .ftz see and give only the upper word.
template <auto formula>
double in_upper_word(const Modes& modes, const Reals& in) {
    if (modes.type.bits < 64 || !modes.flush) return formula(in[0]);
    const auto upper_word = [](double x) {
        x = std::bit_cast<double>(std::bit_cast<uint64_t>(x) >> 32 << 32);
        if (std::isnan(x)) return std::bit_cast<double>(0x7FFFFFFF00000000ULL);
        return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.0, x) : x;
    };
    return upper_word(formula(upper_word(in[0])));
}

double reciprocal_root(double a) {
    return 1 / std::sqrt(a);
}

template <double (*function)(double)>
double unary(const Modes&, const Reals& in) {
    return function(in[0]);
}

template <Formula formula>
Outputs each_element(const Modes& modes, const Inputs& in) {
    uint64_t result = 0;
    for (int element = 0; element < modes.type.count; ++element) {
        Reals reals{};
        for (std::size_t i = 0; i < reals.size(); ++i)
            reals[i] = real_from_bits(in[i], modes.type, modes.flush, element);
        const double value = canonical(formula(modes, reals), reals[0], reals[1], reals[2]);
        result |= bits_from_real(value, modes.type, modes) << (element * modes.type.bits);
    }
    return result;
}

// `run_other` takes the formats and modes for which there is no vectorised handler.
template <auto run_other = run_per_thread<Modes>>
void decode_real(Decoder& decoder, PerThread<Modes>::Formula any, Handler single, Handler for_double) {
    const ptx::Type type = decoder.type();
    unsupported_if(!type.is_floating());
    const Modes modes{take_real_modes(decoder), decoder.take("relu"), decoder.take("NaN"),
                      decoder.take("approx")};
    decoder.take("full");
    const bool plain = modes.rounding == Rounding::nearest && !modes.flush && !modes.saturate &&
                       !modes.relu && !modes.keeps_nan && !modes.approximate;
    BoundHandler run = type.bits == 64 ? for_double : single;
    if (!plain || type.bits < 32 || !single) run = with_data<run_other>({any, modes, modes.rounding});
    decoder.emit_formula(run, decoder.operand_count() - 1);
}

// For those that only move or choose a value, and so never make a NaN or an infinity.
template <Formula any, auto single, auto for_double>
void decode_untraced(Decoder& decoder) {
    decode_real(decoder, each_element<any>, lanewise<single>, lanewise<for_double>);
}

template <OperationName name>
void run_any(Warp& warp, const Op& op, Mask lanes, PerThread<Modes> call) {
    run_traced_per_thread(warp, op, lanes, call, name.letters.data(), call.modes.type);
}

template <OperationName name, Formula any, auto single, auto for_double>
void decode_common(Decoder& decoder) {
    decode_real<run_any<name>>(decoder, each_element<any>, Traced<name, single>::run,
                               Traced<name, for_double>::run);
}

template <OperationName name, Formula any>
void decode_rare(Decoder& decoder) {
    decode_real<run_any<name>>(decoder, each_element<any>, nullptr, nullptr);
}

template <OperationName name, auto formula>
void run_product(Warp& warp, const Op& op, Mask lanes) {
    warp.launch.multiply_adds += std::popcount(lanes);
    Traced<name, formula>::run(warp, op, lanes);
}

template <OperationName name>
void run_any_product(Warp& warp, const Op& op, Mask lanes, PerThread<Modes> call) {
    warp.launch.multiply_adds += std::uint64_t{call.modes.type.count} * std::popcount(lanes);
    run_any<name>(warp, op, lanes, call);
}

template <OperationName name, Formula any, auto single, auto for_double>
void decode_product(Decoder& decoder) {
    decode_real<run_any_product<name>>(decoder, each_element<any>, run_product<name, single>,
                                       run_product<name, for_double>);
}

Outputs copy_sign(const ptx::Type& type, const Inputs& in) {
    const uint64_t sign = 1ULL << (type.bits - 1);
    return (in[0] & sign) | (in[1] & ~sign);
}

void decode_copy_sign(Decoder& decoder) {
    decoder.emit_formula(per_thread(copy_sign, decoder.type()), 2);
}

enum class NumberClass : std::uint8_t { finite, infinite, number, not_a_number, normal, subnormal };

struct ClassTest {
    ptx::Type type{};
    NumberClass wanted{};
};

Outputs test_class(const ClassTest& modes, const Inputs& in) {
    const double value = real_from_bits(in[0], modes.type, false);
    const bool subnormal = value != 0 && std::abs(value) < (modes.type.bits == 64 ? 0x1p-1022 : 0x1p-126);
    const bool answers[] = {std::isfinite(value),
                            std::isinf(value),
                            !std::isnan(value),
                            std::isnan(value),
                            std::isfinite(value) && !subnormal,
                            subnormal};
    return answers[static_cast<int>(modes.wanted)];
}

void decode_test_class(Decoder& decoder) {
    const auto test =
        decoder.take_enum<NumberClass>({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
    unsupported_if(!test);
    decoder.emit_formula(per_thread(test_class, {decoder.type(), *test}), predicate_type, {decoder.type()});
}

const Family real_family = {
    {"add", decode_common<"add", call<add<double>, 0, 1>, add<float>, add<double>>},
    {"sub", decode_common<"sub", call<subtract<double>, 0, 1>, subtract<float>, subtract<double>>},
    {"mul", decode_product<"mul", call<multiply<double>, 0, 1>, multiply<float>, multiply<double>>},
    {"div", decode_common<"div", any_divide, divide<float>, divide<double>>},
    {"fma", decode_product<"fma", any_multiply_add, multiply_add<float>, multiply_add<double>>},
    {"mad", decode_product<"fma", any_multiply_add, multiply_add<float>, multiply_add<double>>},
    {"neg", decode_untraced<call<negate<double>, 0>, negate<float>, negate<double>>},
    {"abs", decode_untraced<call<absolute<double>, 0>, absolute<float>, absolute<double>>},
    {"min", decode_untraced<any_extreme<least<double>>, least<float>, least<double>>},
    {"max", decode_untraced<any_extreme<greatest<double>>, greatest<float>, greatest<double>>},
    {"sqrt", decode_common<"sqrt", call<square_root<double>, 0>, square_root<float>, square_root<double>>},
    {"rcp", decode_common<"rcp", in_upper_word<reciprocal<double>>, reciprocal<float>, reciprocal<double>>},
    {"rsqrt", decode_rare<"rsqrt", in_upper_word<reciprocal_root>>},
    {"sin", decode_rare<"sin", unary<::sin>>},
    {"cos", decode_rare<"cos", unary<::cos>>},
    {"lg2", decode_rare<"lg2", unary<::log2>>},
    {"ex2", decode_rare<"ex2", unary<::exp2>>},
    {"tanh", decode_rare<"tanh", unary<::tanh>>},
    {"copysign", decode_copy_sign},
    {"testp", decode_test_class},
};

}  // namespace real
}  // namespace

}  // namespace warpbook::simulator::machine
