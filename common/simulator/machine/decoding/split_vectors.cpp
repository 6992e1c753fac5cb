// A debug build moves a float4 that a function takes or returns as four floats, with nothing between them. An
// optimised build uses one instruction, which needs the alignment of the whole. Four assignments in the
// source look different: their values come from a variable, each just before it is stored.
#include <bit>
#include <span>

#include "simulator/machine/decoding/address_checks.hpp"

namespace warpbook::simulator::machine {
namespace {

class SplitVectors {
public:
    SplitVectors(Unit& unit, const ptx::Body& body) : unit_(unit), body_(body) {
        for (const ptx::Instruction& instruction : body.instructions) find_pieces(instruction);
    }

    // Nothing unless the instruction is the first of those that move one vector.
    std::optional<AlignmentCheck> check_at(std::size_t first) const {
        const auto check = vector_of(first);
        if (!check) return std::nullopt;
        const auto count = check->alignment / as_memory_instruction(body_.instructions[first])->element_bytes;
        for (int next = 1; next < count; ++next) {
            const auto other = vector_of(first + next);
            if (!other || other->direction != check->direction ||
                other->address.value != check->address.value ||
                other->address.items[0].index != check->address.items[0].index)
                return std::nullopt;
        }
        return count > 1 ? check : std::nullopt;
    }

private:
    // A register's place in a vector.
    struct Piece {
        int alignment = 0;
        std::int64_t offset = 0;
        bool of_parameter = false;
    };

    std::optional<Piece> piece_at(const ptx::Operand& address) const {
        constexpr std::uint32_t widest_access = 16;
        const ptx::Operand& base = address.items[0];
        Piece piece{.offset = address.value};
        if (base.kind == ptx::Operand::Kind::variable &&
            body_.variables[base.index].space == ptx::StateSpace::parameter) {
            piece.alignment =
                static_cast<int>(std::min(body_.variables[base.index].alignment, widest_access));
            piece.of_parameter = true;
        } else if (const auto* variable = source_variable_at(unit_, body_, base, address.value)) {
            piece.alignment = vector_alignment(variable->type);
            piece.offset -= static_cast<std::int64_t>(variable->offset);
        }
        return std::has_single_bit<unsigned>(piece.alignment) ? std::optional(piece) : std::nullopt;
    }

    void find_pieces(const ptx::Instruction& instruction) {
        const auto& operands = instruction.operands;
        if (instruction.opcode.starts_with("mov.") && operands.size() == 2 && is_register(operands[0]) &&
            is_register(operands[1])) {
            const auto from = loaded_.find(operands[1].index);
            if (from != loaded_.end() && from->second.of_parameter) loaded_[operands[0].index] = from->second;
        }
        const auto access = as_memory_instruction(instruction);
        auto piece =
            access && access->direction != Direction::atomic ? piece_at(*access->address) : std::nullopt;
        if (!piece || piece->alignment <= access->element_bytes) return;
        const ptx::Operand& data = *access->data;
        for (const ptx::Operand& element : data.items.empty() ? std::span(&data, 1) : std::span(data.items)) {
            if (is_register(element))
                (access->direction == Direction::load ? loaded_ : stored_)[element.index] = *piece;
            piece->offset += access->element_bytes;
        }
    }

    // Where the vector starts of which the instruction moves one element through a pointer.
    std::optional<AlignmentCheck> vector_of(std::size_t number) const {
        const auto access = number < body_.instructions.size()
                                ? as_memory_instruction(body_.instructions[number])
                                : std::nullopt;
        if (!access || access->direction == Direction::atomic || !is_register(*access->data))
            return std::nullopt;
        const ptx::Operand& base = access->address->items[0];
        if (!is_register(base) || !body_.registers[base.index].name.starts_with("%rd")) return std::nullopt;
        const auto& pieces = access->direction == Direction::store ? loaded_ : stored_;
        const auto piece = pieces.find(access->data->index);
        if (piece == pieces.end()) return std::nullopt;
        AlignmentCheck check{*access->address, piece->second.alignment, access->direction};
        check.address.value -= piece->second.offset % check.alignment;
        return check;
    }

    static bool is_register(const ptx::Operand& operand) { return operand.kind == ptx::Operand::Kind::reg; }

    Unit& unit_;
    const ptx::Body& body_;
    // By register: those that come from a vector in the frame, and those that go into one.
    std::unordered_map<std::uint32_t, Piece> loaded_;
    std::unordered_map<std::uint32_t, Piece> stored_;
};

}  // namespace

void check_split_vectors(Unit& unit, const ptx::Body& body, AddressChecks& checks) {
    const SplitVectors vectors(unit, body);
    for (std::size_t number = 0; number < body.instructions.size(); ++number) {
        if (const auto check = vectors.check_at(number)) checks.alignments[number] = *check;
    }
}

}  // namespace warpbook::simulator::machine
