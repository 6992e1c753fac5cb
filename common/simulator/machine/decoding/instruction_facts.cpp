// What both searches for address checks need to know about an instruction and its operands.
#include <algorithm>

#include "simulator/machine/decoding/address_checks.hpp"

namespace warpbook::simulator::machine {

std::optional<MemoryInstruction> as_memory_instruction(const ptx::Instruction& instruction) {
    const std::string_view opcode = instruction.opcode;
    const std::string_view name = opcode.substr(0, opcode.find('.'));
    const bool has_result = name == "ld" || name == "atom";
    if ((!has_result && name != "st" && name != "red") || instruction.operands.size() < 2)
        return std::nullopt;
    const ptx::Operand& address = instruction.operands[has_result ? 1 : 0];
    const auto type = ptx::type_named(opcode.substr(opcode.rfind('.') + 1));
    if (!type || address.kind != ptx::Operand::Kind::address) return std::nullopt;
    const Direction direction = name == "ld"   ? Direction::load
                                : name == "st" ? Direction::store
                                               : Direction::atomic;
    return MemoryInstruction{direction, &address, &instruction.operands[has_result ? 0 : 1], type->bytes()};
}

const ptx::SourceVariable* source_variable_at(Unit& unit, const ptx::Body& body, const ptx::Operand& base,
                                              std::int64_t offset) {
    std::string_view symbol;
    if (base.kind == ptx::Operand::Kind::symbol) symbol = base.name;
    if (base.kind == ptx::Operand::Kind::variable) symbol = body.variables[base.index].name;
    if (base.kind == ptx::Operand::Kind::reg && body.registers[base.index].name == "%SP") {
        const auto depot = std::ranges::find_if(
            body.variables, [](const ptx::Variable& one) { return one.name.starts_with("__local_depot"); });
        if (depot != body.variables.end()) symbol = depot->name;
    }
    if (symbol.empty()) return nullptr;
    for (const ptx::SourceVariable& variable : unit.source_variables(symbol)) {
        // An `extern __shared__` array has no size.
        if (offset - variable.offset < std::max<std::uint64_t>(variable.bytes, 1)) return &variable;
    }
    return nullptr;
}

int vector_alignment(const ptx::SourceType& type) {
    constexpr std::uint64_t widest_access = 16;
    std::string_view name = type.name();
    if (type.kind() != ptx::SourceType::Kind::structure || !(name.ends_with('2') || name.ends_with('4')))
        return 0;
    name.remove_suffix(1);
    if (name.starts_with('u')) name.remove_prefix(1);
    constexpr std::string_view elements[] = {"char", "short", "int", "long", "longlong", "float", "double"};
    return std::ranges::count(elements, name) > 0 ? static_cast<int>(std::min(type.bytes(), widest_access))
                                                  : 0;
}

}  // namespace warpbook::simulator::machine
