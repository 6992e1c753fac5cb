// The half of the decoder that finds a row for every operand.
#include <bit>

#include "simulator/machine/decoding/decoder.hpp"
#include "simulator/machine/instructions/families.hpp"

namespace warpbook::simulator::machine {
namespace {

using Kind = ptx::Operand::Kind;

Operand typed(RowId row, ptx::Type type) {
    return {row, static_cast<std::uint8_t>(type.bytes()), type.is_signed()};
}

// A literal has the type of the instruction that it stands in.
std::uint64_t literal_bits(const ptx::Operand& literal, ptx::Type type) {
    const auto bits = static_cast<std::uint64_t>(literal.value);
    if (type == predicate_type) return bits != 0 ? 1 : 0;
    if (literal.kind == Kind::float64 && type.bytes() == 4) {
        return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(bits)));
    }
    if (literal.kind == Kind::float32 && type.bytes() == 8) {
        return std::bit_cast<std::uint64_t>(double{std::bit_cast<float>(static_cast<std::uint32_t>(bits))});
    }
    return bits;
}

}  // namespace

Operand Decoder::source(const ptx::Operand& operand, ptx::Type type) {
    switch (operand.kind) {
        case Kind::integer:
        case Kind::float32:
        case Kind::float64: return constant(literal_bits(operand, type), type);
        case Kind::variable:
        case Kind::symbol: return address_of(operand, type);
        case Kind::special: return typed(emit_special(*this, operand.name, type), type);
        case Kind::list:
            if (operand.items.size() == 1) return source(operand.items[0], type);
            throw Unsupported{};
        case Kind::reg: break;
        default: throw Unsupported{};
    }
    const int register_bytes = (body_.registers[operand.index].bits + 7) / 8;
    Operand decoded = typed(row_of(operand), type);
    if (operand.negated) return emit_negation(*this, decoded);
    if (decoded.rows() > rows_for(register_bytes)) {
        const Operand wide = temporary(type);
        emit_widening(*this, wide, {decoded.row, static_cast<std::uint8_t>(register_bytes)});
        return wide;
    }
    return decoded;
}

Operand Decoder::destination(const ptx::Operand& operand, ptx::Type type) {
    if (operand.kind == Kind::sink) return temporary(type);
    if (operand.kind == Kind::list && operand.items.size() == 1) return destination(operand.items[0], type);
    const Operand decoded = typed(row_of(operand), type);
    const int register_rows = rows_for((body_.registers[operand.index].bits + 7) / 8);
    unsupported_if(register_rows < decoded.rows());
    if (register_rows > decoded.rows()) to_widen_.push_back(decoded);
    return decoded;
}

Address Decoder::address(const ptx::Operand& operand, bool in_shared_window) {
    unsupported_if(operand.kind != Kind::address || operand.items.size() != 1);
    return {source(operand.items[0], in_shared_window ? word_type : address_type), operand.value};
}

Operand Decoder::constant(std::uint64_t value, ptx::Type type) {
    auto& rows = function_.constants;
    const auto [known, added] = constants_.try_emplace(value, rows.size(), RowId::Bank::constants);
    if (added) rows.insert(rows.end(), {broadcast(value), broadcast(value >> 32)});
    return typed(known->second, type);
}

Operand Decoder::temporary(ptx::Type type) {
    return typed(allocate(rows_for(type.bytes())), type);
}

Operand Decoder::side_by_side(std::span<const Operand> values) {
    const RowId first = allocate(0);
    for (const Operand& value : values) emit_copy({allocate(value.rows()), value.bytes}, value);
    return {first, static_cast<std::uint8_t>(4 * (function_.rows - first.index))};
}

Operand Decoder::carry() {
    if (!carry_) carry_ = temporary(predicate_type);
    return *carry_;
}

std::optional<std::uint32_t> Decoder::frame_variable(const ptx::Operand& operand, std::int64_t offset) const {
    if (is_stack_pointer(operand)) {
        const auto after = depot_variables_.upper_bound(offset);
        if (after == depot_variables_.begin()) return depot_;
        const std::uint32_t variable = std::prev(after)->second;
        return offset < function_.variables[variable].end ? variable : depot_;
    }
    if (operand.kind != Kind::variable) return std::nullopt;
    const auto space = body_.variables[operand.index].space;
    if (space != ptx::StateSpace::parameter && space != ptx::StateSpace::local) return std::nullopt;
    return frame_variables_[operand.index];
}

std::optional<std::uint32_t> Decoder::source_variable(const ptx::Operand& operand,
                                                      std::int64_t offset) const {
    const auto found = depot_variables_.find(offset);
    if (!is_stack_pointer(operand) || found == depot_variables_.end()) return std::nullopt;
    return found->second;
}

RowRange Decoder::rows_of_parameter(const ptx::Operand& operand) const {
    const auto variable = operand.kind == Kind::variable ? frame_variable(operand, 0) : std::nullopt;
    unsupported_if(!variable);
    return {function_.variables[*variable].row, rows_for(function_.variables[*variable].end)};
}

RowId Decoder::allocate(int rows) {
    const RowId row{function_.rows};
    function_.rows += rows;
    return row;
}

RowId Decoder::row_of(const ptx::Operand& reg) {
    unsupported_if(reg.kind != Kind::reg);
    auto& row = registers_[reg.index];
    if (!row) row = allocate(rows_for((body_.registers[reg.index].bits + 7) / 8));
    return *row;
}

Operand Decoder::address_of(const ptx::Operand& operand, ptx::Type type) {
    if (const auto variable = frame_variable(operand, 0)) {
        const Operand address = temporary(address_type);
        emit_frame_address(*this, address, {*variable, operand.value});
        return typed(address.row, type);
    }
    Unit& unit = *function_.unit;
    const bool is_own = operand.kind == Kind::variable;
    const ptx::Variable* variable = is_own ? &body_.variables[operand.index] : unit.variable(operand.name);
    std::optional<std::uint64_t> address;
    if (variable && variable->space == ptx::StateSpace::shared) {
        address = program_.shared_address(unit, *variable, is_own ? operand.index + 1 : 0);
    } else if (!is_own) {
        address = program_.loader().address_of(unit, operand.name);
    }
    if (!address) throw Unsupported{"the symbol " + source_name(is_own ? variable->name : operand.name)};
    return constant(*address + operand.value, type);
}

bool Decoder::is_stack_pointer(const ptx::Operand& operand) const {
    return depot_ && operand.kind == Kind::reg && body_.registers[operand.index].name == "%SP";
}

}  // namespace warpbook::simulator::machine
