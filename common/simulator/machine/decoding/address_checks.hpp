// What the source promises about an access, and its instruction no longer shows: that a subscript stays in
// its array, and that a vector is aligned. Only a debug build keeps enough of the source to tell.
#pragma once

#include "simulator/machine/decoding/program.hpp"

namespace warpbook::simulator::machine {

struct SubscriptCheck {
    Subscript subscript{};
    ptx::Operand scaled{};  // The subscript times its stride, in 64 bits.
};

// The address [base + offset] is that of a vector, which an optimised build moves in one piece.
struct AlignmentCheck {
    ptx::Operand address{};
    int alignment = 0;
    Direction direction = Direction::load;
};

// Each is due before the instruction with that number.
struct AddressChecks {
    std::multimap<std::size_t, SubscriptCheck> subscripts{};
    std::map<std::size_t, AlignmentCheck> alignments{};
};

// typed_addresses.cpp: follows the types of variables through the arithmetic on their addresses.
void check_typed_addresses(Unit& unit, const ptx::Function& function, const ptx::Body& body,
                           AddressChecks& checks);
// split_vectors.cpp: finds the vectors that a debug build loads or stores one element at a time.
void check_split_vectors(Unit& unit, const ptx::Body& body, AddressChecks& checks);

// The rest is in instruction_facts.cpp.

// A load, a store or an atomic.
struct MemoryInstruction {
    Direction direction = Direction::load;
    const ptx::Operand* address = nullptr;
    const ptx::Operand* data = nullptr;
    int element_bytes = 0;
};

std::optional<MemoryInstruction> as_memory_instruction(const ptx::Instruction& instruction);

// The source variable that `base + offset` lies in, where the base is a symbol or the stack pointer.
const ptx::SourceVariable* source_variable_at(Unit& unit, const ptx::Body& body, const ptx::Operand& base,
                                              std::int64_t offset);

// 16 for float4, and so on; 0 for a type that is none of CUDA's aligned vectors.
int vector_alignment(const ptx::SourceType& type);

}  // namespace warpbook::simulator::machine
