// What the assembler makes of a PTX instruction, on average.
#pragma once

#include <string_view>

namespace warpbook::simulator::estimate {

// The amounts are machine instructions. They are fractions where the assembler often fuses one with another.
struct InstructionCost {
    float instructions = 0;
    float latency = 0;  // In cycles, until its result can be used. An access adds that of its memory.
    float fp32 = 0;
    float integer_products = 0;
    float integer_logic = 0;
    float fp64 = 0;
    float special = 0;
    float wavefronts = 0;
    float flops = 0;           // For each thread.
    float tensor_factor = 1;   // How long a multiply-add of the tensor cores takes, beside one on halves.
    bool is_division = false;  // Of integers.
    bool converts_doubles = false;
};

InstructionCost cost_of_instruction(std::string_view opcode);

// Of a division of 32-bit integers, once the divisor's reciprocal is known.
inline constexpr InstructionCost division_by_known_divisor{
    .instructions = 8, .latency = 50, .integer_products = 2, .integer_logic = 4, .is_division = true};

}  // namespace warpbook::simulator::estimate
