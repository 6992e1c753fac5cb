#include "simulator/estimate/instruction_costs.hpp"

#include <algorithm>
#include <string>

namespace warpbook::simulator::estimate {
namespace {

struct CostRule {
    std::string_view names;  // Any of these,
    std::string_view parts;  // with any of these types and modifiers. Each may be a run: "approx.f32".
    InstructionCost cost;
};

constexpr std::string_view floats = "f32 f16 bf16 f16x2 bf16x2";
constexpr std::string_view wide = "s64 u64 b64";

constexpr InstructionCost on_fp32(float flops) {
    return {.instructions = 1, .latency = 4, .fp32 = 1, .flops = flops};
}
constexpr InstructionCost on_fp64(float flops) {
    return {.instructions = 1, .latency = 8, .fp64 = 1, .flops = flops};
}
constexpr InstructionCost on_logic(float count) {
    return {.instructions = count, .latency = 4.5F * count, .integer_logic = count};
}
constexpr InstructionCost on_special(float count, float others = 0) {
    return {.instructions = count + others, .latency = 18 + 8 * others, .special = count};
}
constexpr InstructionCost on_tensor(float factor) {
    return {.instructions = 1, .latency = 26, .tensor_factor = factor};
}
// The assembler puts these on whichever pipe has room.
constexpr InstructionCost anywhere(float count) {
    return {.instructions = count, .latency = 4 * count};
}

// The first that fits counts.
constexpr CostRule cost_rules[] = {
    {"mov cvta", "", {}},
    {"ld st", "param", {}},
    {"neg abs", floats, {}},
    {"neg abs", "f64", {}},

    {"wgmma", "mma_async", on_tensor(0.72F)},
    {"mma wmma", "f64", on_tensor(16)},
    {"mma wmma", "tf32", on_tensor(2)},
    {"mma wmma", "s8 u8", on_tensor(0.5)},
    {"mma wmma", "", on_tensor(1)},

    {"cvt", "f64", {.instructions = 1, .latency = 18, .special = 1, .converts_doubles = true}},
    {"cvt", "rni rzi rmi rpi f32.s64 f32.u64", on_special(1)},
    {"cvt", "sat.f32.f32", on_fp32(0)},
    {"cvt", floats, on_logic(1)},
    {"cvt", "", anywhere(0.3F)},

    {"rcp rsqrt", "approx.ftz.f64", on_special(1)},
    {"div sqrt rsqrt", "f64", {.instructions = 24, .latency = 105, .fp64 = 9, .special = 1, .flops = 1}},
    {"rcp", "f64", {.instructions = 14, .latency = 70, .fp64 = 5, .special = 1, .flops = 1}},
    {"fma mad", "f64", on_fp64(2)},
    {"add sub mul", "f64", on_fp64(1)},
    {"min max setp", "f64", on_fp64(0)},

    {"sin cos", "", on_special(1, 1)},
    {"ex2 lg2 rcp sqrt rsqrt div", "approx.ftz", on_special(1)},
    {"tanh", "", on_special(1)},
    {"ex2 lg2 rcp sqrt rsqrt div", "approx full", on_special(1, 2)},
    {"div", "f32", {.instructions = 11, .latency = 54, .fp32 = 5, .special = 2, .flops = 1}},
    {"sqrt rcp", "f32", {.instructions = 11, .latency = 52, .fp32 = 4, .special = 1, .flops = 1}},
    {"fma mad", "f16x2 bf16x2", on_fp32(4)},
    {"fma mad", floats, on_fp32(2)},
    {"add sub mul", floats, on_fp32(1)},

    {"div rem",
     "s32 u32 s16 u16",
     {.instructions = 22,
      .latency = 120,
      .integer_products = 6,
      .integer_logic = 10,
      .special = 3,
      .is_division = true}},
    {"div rem",
     "",
     {.instructions = 80,
      .latency = 350,
      .integer_products = 30,
      .integer_logic = 30,
      .special = 3,
      .is_division = true}},
    {"mul", "wide", {.instructions = 0.2F, .latency = 1, .integer_products = 0.2F}},
    {"mul mad", wide, {.instructions = 3.5, .latency = 14, .integer_products = 3.5}},
    {"mul mad mul24 mad24 dp4a dp2a", "", {.instructions = 1, .latency = 4, .integer_products = 1}},
    {"add sub", wide, anywhere(1.4F)},
    {"shl", "", anywhere(0.6F)},
    {"add sub addc subc neg", "", anywhere(1)},
    {"popc clz bfind brev", "", on_special(1)},
    {"and or xor not", "pred", on_logic(0.3F)},
    {"and or xor not", "", on_logic(0.8F)},
    {"setp selp min max shr abs", wide, on_logic(2)},

    {"shfl", "", {.instructions = 1, .latency = 25, .wavefronts = 1}},
    {"redux match", "", {.instructions = 1, .latency = 40, .special = 2}},
    {"vote", "", {.instructions = 1, .latency = 12, .integer_logic = 1}},
    {"tex tld4", "", {.instructions = 1, .latency = 60, .wavefronts = 8}},
    {"bar barrier", "warp", anywhere(1)},
    {"bar barrier", "", {.instructions = 1, .wavefronts = 2}},
    {"call", "", anywhere(6)},
    {"ld ldu st atom red cp ldmatrix stmatrix wgmma bra brx ret exit membar fence mbarrier",
     "",
     {.instructions = 1}},
    {"", "", on_logic(1)},
};

template <class Predicate>
bool is_empty_or_any(std::string_view words, Predicate holds) {
    for (std::string_view rest = words; !rest.empty();) {
        const std::string_view word = rest.substr(0, rest.find(' '));
        if (holds(word)) return true;
        rest.remove_prefix(std::min(rest.size(), word.size() + 1));
    }
    return words.empty();
}

}  // namespace

InstructionCost cost_of_instruction(std::string_view opcode) {
    const std::string_view name = opcode.substr(0, opcode.find('.'));
    const std::string dotted = std::string(opcode) + '.';
    const auto fits = [&](const CostRule& rule) {
        return is_empty_or_any(rule.names, [&](std::string_view one) { return one == name; }) &&
               is_empty_or_any(rule.parts, [&](std::string_view part) {
                   return dotted.find('.' + std::string(part) + '.') != std::string::npos;
               });
    };
    return std::ranges::find_if(cost_rules, fits)->cost;
}

}  // namespace warpbook::simulator::estimate
