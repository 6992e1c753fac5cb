#include "simulator/machine/instructions/arithmetic/non_finite.hpp"

#include <algorithm>
#include <utility>

namespace warpbook::simulator::machine {
namespace {
namespace non_finite {

struct MathFunction {
    std::string_view stem;
    int operands;  // Those that have the result's type.
};

// Those that can make or absorb such a value.
constexpr MathFunction math_functions[] = {
    {"exp", 1},    {"exp2", 1},    {"exp10", 1},  {"expm1", 1},   {"log", 1},        {"log2", 1},
    {"log10", 1},  {"log1p", 1},   {"logb", 1},   {"pow", 2},     {"powi", 1},       {"sqrt", 1},
    {"rsqrt", 1},  {"rcbrt", 1},   {"sin", 1},    {"cos", 1},     {"tan", 1},        {"asin", 1},
    {"acos", 1},   {"atan", 1},    {"sinh", 1},   {"cosh", 1},    {"tanh", 1},       {"acosh", 1},
    {"atanh", 1},  {"hypot", 2},   {"rhypot", 2}, {"fmod", 2},    {"tgamma", 1},     {"lgamma", 1},
    {"erfinv", 1}, {"erfcinv", 1}, {"ldexp", 1},  {"scalbn", 1},  {"fma", 3},        {"fadd", 2},
    {"fsub", 2},   {"fmul", 2},    {"fdiv", 2},   {"fdivide", 2}, {"frcp", 1},       {"fsqrt", 1},
    {"frsqrt", 1}, {"dadd", 2},    {"dsub", 2},   {"dmul", 2},    {"ddiv", 2},       {"drcp", 1},
    {"dsqrt", 1},  {"sinpi", 1},   {"cospi", 1},  {"erfcx", 1},   {"normcdfinv", 1}, {"remainder", 2},
};

// "__fdiv_rn" and "expf" are among them.
const MathFunction* math_function(std::string_view name) {
    name.remove_prefix(std::min(name.size(), name.find_first_not_of('_')));
    name = name.substr(0, name.find('_'));
    if (name.ends_with('f')) name.remove_suffix(1);
    const auto* found = std::ranges::find(math_functions, name, &MathFunction::stem);
    return found == std::end(math_functions) ? nullptr : found;
}

ptx::Type real_in(int rows) {
    return {ptx::Type::Class::real, static_cast<std::uint8_t>(32 * rows)};
}

Mask lanes_in(const Row* rows, int count) {
    const std::uint32_t exponent = count == 1 ? 0x7F800000 : 0x7FF00000;
    return lanes_where([&](int lane) { return (rows[count - 1][lane] & exponent) == exponent; });
}

Mask nans_in(const Row* rows, int count) {
    const std::uint32_t infinity = count == 1 ? 0x7F800000 : 0x7FF00000;
    return lanes_where([&](int lane) { return (rows[count - 1][lane] & 0x7FFFFFFF) > infinity; });
}

std::uint64_t exponents_of(ptx::Type type) {
    if (type.bits == 64) return 0x7FF0ULL << 48;
    if (type.bits == 32) return 0x7F800000;
    return type.of == ptx::Type::Class::bfloat ? 0x7F80 : 0x7C00;
}

// The steps inside the math library make such values and mend them again.
bool is_observed(const Warp& warp) {
    return warp.launch.non_finite && !warp.frame().function->locations.empty();
}

void announce(NonFiniteObserver& observer, const RealOperation& operation) {
    const std::span operands(operation.operands.data(), operation.operand_count);
    const auto is_finite = [](double value) { return std::isfinite(value); };
    const auto odd = std::ranges::find_if_not(operands, is_finite);
    if (is_finite(operation.result)) {
        if (odd != operands.end()) observer.absorbed(operation.thread, *odd);
    } else if (odd == operands.end() ||
               (std::isnan(operation.result) &&
                std::ranges::none_of(operands, [](double value) { return std::isnan(value); }))) {
        observer.has_seen_any = true;
        observer.made(operation);
    }
}

// Most such values only pass through, which the rows show for all lanes at once.
void trace_operands(Warp& warp, const Op& op, Mask lanes, std::string_view name,
                    std::span<const Row* const> operands, const Row* results, int count) {
    Mask given = 0;
    Mask given_nan = 0;
    for (const Row* rows : operands) {
        given |= lanes_in(rows, count);
        given_nan |= nans_in(rows, count);
    }
    lanes &= (lanes_in(results, count) ^ given) | (nans_in(results, count) & ~given_nan);
    if (lanes == 0) return;
    const auto bits = [count](const Row* rows, int lane) {
        return count == 2 ? lane_value<std::uint64_t>(rows, lane) : rows[0][lane];
    };
    PerLane<Inputs> inputs{};
    PerLane<Outputs> outputs{};
    for (const int lane : Lanes(lanes)) {
        for (std::size_t i = 0; i < operands.size(); ++i) inputs[lane][i] = bits(operands[i], lane);
        outputs[lane] = bits(results, lane);
    }
    trace_lanes(warp, op, lanes, {name, real_in(count), real_in(count), static_cast<int>(operands.size())},
                inputs, outputs);
}

}  // namespace non_finite
}  // namespace

void trace_lanes(Warp& warp, const Op& op, Mask lanes, const RealForm& form, const PerLane<Inputs>& inputs,
                 const PerLane<Outputs>& results) {
    if (!non_finite::is_observed(warp)) return;
    const std::uint64_t exponents = non_finite::exponents_of(form.to);
    const bool packs = form.to.count > form.from.count;  // The first operand goes to the upper half.
    for (const int lane : Lanes(lanes)) {
        for (int element = 0; element < form.to.count; ++element) {
            const std::uint64_t bits = results[lane].values[0];
            if ((bits >> (element * form.to.bits) & exponents) != exponents && !may_absorb(warp)) continue;
            RealOperation operation{warp.site(op), warp.thread(lane), form.name, form.to};
            operation.operand_count = packs ? 1 : std::min<int>(form.operands, operation.operands.size());
            for (int i = 0; i < operation.operand_count; ++i) {
                operation.operands[i] = real_from_bits(inputs[lane][packs ? 1 - element : i], form.from,
                                                       false, packs ? 0 : element);
            }
            operation.result = real_from_bits(bits, form.to, false, element);
            non_finite::announce(*warp.launch.non_finite, operation);
        }
    }
}

void trace_rows(Warp& warp, const Op& op, Mask lanes, std::string_view name, const Row* results) {
    if (!non_finite::is_observed(warp)) return;
    std::array<const Row*, Operands::capacity> operands{};
    for (int i = 0; i < op.in.size(); ++i) operands[i] = &warp.registers[op.in[i].row];
    non_finite::trace_operands(warp, op, lanes, name, std::span(operands).first(op.in.size()), results,
                               op.out[0].rows());
}

void trace_operation(Warp& warp, const RealOperation& operation) {
    if (warp.launch.non_finite) non_finite::announce(*warp.launch.non_finite, operation);
}

void trace_library_call(Warp& warp, const Op& op, const Call& call, Mask lanes) {
    if (!non_finite::is_observed(warp) || !call.callee.function || call.results.size() != 1) return;
    const int count = call.results[0].count;
    if (count != 1 && count != 2) return;
    const Row* results = &warp.registers[call.results[0].first];
    if ((non_finite::lanes_in(results, count) & lanes) == 0 && !may_absorb(warp)) return;
    const std::string_view name = call.callee.function->name;
    const non_finite::MathFunction* function = non_finite::math_function(name);
    if (!function || std::cmp_less(call.arguments.size(), function->operands)) return;
    std::array<const Row*, Operands::capacity> operands{};
    for (int i = 0; i < function->operands; ++i) {
        if (call.arguments[i].count != count) return;
        operands[i] = &warp.registers[call.arguments[i].first];
    }
    non_finite::trace_operands(warp, op, lanes, name, std::span(operands).first(function->operands), results,
                               count);
}

}  // namespace warpbook::simulator::machine
