// What the simulator reads out of an object file.
#include "base/tests/fuzzing/target.hpp"
#include "simulator/ptx/debug_info.hpp"
#include "simulator/ptx/fat_binary.hpp"
#include "simulator/ptx/parser.hpp"

namespace warpbook::fuzz {
namespace {

namespace ptx = simulator::ptx;

// The decoder follows these indices without a check.
void require_indices(const ptx::Operand& operand, const ptx::Body& body) {
    using Kind = ptx::Operand::Kind;
    if (operand.kind == Kind::reg) require(operand.index < body.registers.size(), "a register exists");
    if (operand.kind == Kind::variable) require(operand.index < body.variables.size(), "a variable exists");
    if (operand.kind == Kind::label) require(operand.index <= body.instructions.size(), "a label exists");
    for (const ptx::Operand& item : operand.items) require_indices(item, body);
}

void read_ptx(std::string_view text) try {
    const ptx::Module module = ptx::parse_module(text);
    const ptx::DebugInfo info(module);
    for (const ptx::Variable& variable : module.variables)
        require(variable.initial.size() <= variable.bytes, "an initial value fits its variable");
    for (const ptx::Function& function : module.functions) {
        const ptx::Body body = ptx::parse_body(function);
        for (const ptx::Instruction& instruction : body.instructions) {
            require(instruction.location < std::ssize(body.locations), "a location exists");
            for (const ptx::Operand& operand : instruction.operands) require_indices(operand, body);
        }
    }
} catch (const ptx::ParseError&) {
}

void read_container(std::string_view bytes) try {
    require(bytes.find(ptx::find_ptx(bytes)) != std::string_view::npos, "the PTX lies in the container");
} catch (const ptx::ParseError&) {
}

const Registration device_code_targets({{"ptx", read_ptx}, {"container", read_container}});

}  // namespace
}  // namespace warpbook::fuzz
