// What the assembler would make of each op of a function.
#pragma once

#include "simulator/estimate/instruction_costs.hpp"
#include "simulator/machine/decoding/program.hpp"

namespace warpbook::simulator::estimate {

struct OpFacts {
    InstructionCost cost{};  // Only one op of each instruction has any.
    bool starts_instruction = false;
    // The assembler moves no instruction past it. A short branch is none such: it becomes a predicate.
    bool ends_stretch = false;
    bool is_read_only = false;  // A load that may be moved above a store.
    bool bypasses_l1 = false;
    bool is_real = false;  // An atomic on floating-point numbers.
    bool is_device_fence = false;
    // Of an access to shared memory: a bit for each word from 12 bytes before its own to 12 bytes after, if
    // the same stretch has the same access to that. The assembler merges those that are aligned.
    std::uint8_t adjacent_words = 0;
};

std::vector<OpFacts> facts_of(const machine::Function& function);

// How many bytes the instruction has that an access to shared memory becomes a part of.
int merged_bytes(const OpFacts& facts, const machine::PerLane<std::uint64_t>& offsets, int bytes);

}  // namespace warpbook::simulator::estimate
