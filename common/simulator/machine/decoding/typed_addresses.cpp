// A debug build computes tile[y][x] one subscript at a time: it adds y times the size of a row, and then x
// times the size of an element. With the variable's type, each stride shows which array the subscript belongs
// to.
#include <algorithm>

#include "simulator/machine/decoding/address_checks.hpp"

namespace warpbook::simulator::machine {
namespace {

using ptx::SourceType;

// An address, as so many bytes into an object whose type is known.
struct TypedAddress {
    SourceType type{};
    std::int64_t offset = 0;
    std::string_view name{};  // Of the variable or member,
    int dimension = 0;        // and how many subscripts lead from that to the object.
    bool is_member = false;
    bool in_first_row = false;  // The last of those was the constant 0.
    bool steps = false;         // It is one of a sequence of such objects, as a pointer's target is.
    bool in_variable = false;   // No pointer led here, so the machine knows its bounds and its alignment.
    int line = 0;               // Of its subscripts; 0 if it has none that vary.
    std::vector<SubscriptCheck> subscripts{};

    // Moves to the member or the element that the offset lies in.
    bool narrow() {
        const std::uint64_t bytes = type.bytes();
        if (steps && bytes != 0) {
            if (dimension == 0) in_first_row = offset >= 0 && static_cast<std::uint64_t>(offset) < bytes;
            offset = offset_in(bytes);
            dimension = 1;
            steps = false;
            return true;
        }
        if (const auto member = type.member_at(offset)) {
            offset -= static_cast<std::int64_t>(member->offset);
            type = member->type;
            name = member->name;
            dimension = 0;
            is_member = true;
            in_first_row = false;
            return true;
        }
        if (type.kind() != SourceType::Kind::array || static_cast<std::uint64_t>(offset) >= bytes)
            return false;
        type = type.target();
        in_first_row = offset == offset_in(type.bytes());
        offset = offset_in(type.bytes());
        ++dimension;
        return true;
    }

    std::int64_t offset_in(std::uint64_t bytes) const {
        const auto size = static_cast<std::int64_t>(bytes);
        return size <= 0 ? offset : (offset % size + size) % size;
    }

    // For a subscript of the object, which is an array.
    SubscriptCheck check_of(const ptx::Operand& scaled) const {
        return {{std::string(name), dimension, is_member, in_first_row, type.extent(), type.target().bytes()},
                scaled};
    }
};

std::optional<TypedAddress> target_of(const SourceType& pointer, std::string_view name) {
    if (pointer.kind() != SourceType::Kind::pointer && pointer.kind() != SourceType::Kind::reference)
        return std::nullopt;
    return TypedAddress{
        .type = pointer.target(), .name = name, .steps = pointer.kind() == SourceType::Kind::pointer};
}

std::optional<TypedAddress> subscripted(TypedAddress address, const ptx::Operand& scaled,
                                        std::uint64_t stride) {
    if (address.steps && address.type.bytes() == stride) {
        address.dimension = 1;
        return address;
    }
    const auto fits = [&] {
        return !address.steps && address.offset == 0 && address.type.kind() == SourceType::Kind::array &&
               address.type.target().bytes() == stride;
    };
    for (int depth = 0; !fits(); ++depth) {
        if (depth == ptx::deepest_type || !address.narrow()) return std::nullopt;
    }
    const bool is_whole_variable = address.in_variable && !address.is_member && address.dimension == 0;
    // A member of one element often stands for as many as were allocated.
    const bool is_open_ended =
        address.type.extent() <= (address.is_member && address.dimension == 0 ? 1U : 0U);
    if (!is_whole_variable && !is_open_ended) address.subscripts.push_back(address.check_of(scaled));
    address.type = address.type.target();
    address.in_first_row = false;
    ++address.dimension;
    return address;
}

class TypedAddresses {
public:
    TypedAddresses(Unit& unit, const ptx::Function& function, const ptx::Body& body, AddressChecks& checks)
        : unit_(unit),
          body_(body),
          checks_(checks),
          pointers_(unit.debug_info().pointers_of(function)),
          registers_(body.registers.size()) {
        for (const ptx::Instruction& instruction : body.instructions) {
            if (instruction.operands.empty() || instruction.operands[0].kind != OperandKind::reg) continue;
            RegisterFacts& result = registers_[instruction.operands[0].index];
            result.definition = &instruction;
            ++result.definitions;
        }
        for (std::size_t number = 0; number < registers_.size(); ++number) take_declared_type(number);
    }

    void follow(std::size_t number) {
        const ptx::Instruction& instruction = body_.instructions[number];
        if (const auto access = as_memory_instruction(instruction)) check_access(number, *access);
        if (instruction.operands.size() < 2 || !is_set_once(instruction.operands[0])) return;
        RegisterFacts& result = registers_[instruction.operands[0].index];
        if (!result.is_declared) result.address = result_of(instruction);
    }

private:
    using OperandKind = ptx::Operand::Kind;

    struct RegisterFacts {
        const ptx::Instruction* definition = nullptr;
        int definitions = 0;
        bool is_declared =
            false;  // It is a pointer in the source, so its type is that, whatever it was cast from.
        std::optional<TypedAddress> address{};
    };

    void take_declared_type(std::size_t number) {
        const auto [first, last] = pointers_.equal_range(body_.registers[number].name);
        registers_[number].is_declared = first != last;
        if (first != last && std::next(first) == last)
            registers_[number].address = target_of(first->second.type, first->second.name);
    }

    bool is_set_once(const ptx::Operand& operand) const {
        return operand.kind == OperandKind::reg && registers_[operand.index].definitions == 1;
    }

    int line_of(const ptx::Instruction& instruction) const {
        return instruction.location < 0 ? -1 : body_.locations[instruction.location].line;
    }

    std::optional<TypedAddress> address_at(const ptx::Operand& base, std::int64_t offset) const {
        if (const auto* variable = source_variable_at(unit_, body_, base, offset)) {
            return TypedAddress{.type = variable->type,
                                .offset = offset - static_cast<std::int64_t>(variable->offset),
                                .name = variable->name,
                                .in_variable = true};
        }
        auto address = base.kind == OperandKind::reg ? registers_[base.index].address : std::nullopt;
        if (address) address->offset += offset;
        return address;
    }

    std::uint64_t stride_of(const ptx::Operand& scaled) const {
        const ptx::Instruction& product = *registers_[scaled.index].definition;
        if (product.operands.size() != 3 || product.operands[2].kind != OperandKind::integer) return 1;
        const auto constant = static_cast<std::uint64_t>(product.operands[2].value);
        if (product.opcode == "shl.b64" && constant < 64) return 1ULL << constant;
        return product.opcode == "mul.lo.s64" || product.opcode.starts_with("mul.wide") ? constant : 1;
    }

    std::optional<TypedAddress> result_of(const ptx::Instruction& instruction) const {
        const std::string_view opcode = instruction.opcode;
        const ptx::Operand& source = instruction.operands[1];
        // A move between registers is an assignment in the source, which may change the type.
        if (opcode.starts_with("cvta.") || opcode == "cvt.u64.u32" ||
            (opcode.starts_with("mov.") && source.kind != OperandKind::reg))
            return address_at(source, source.value);
        if (opcode.starts_with("ld.") && opcode.ends_with("64") && source.kind == OperandKind::address)
            return pointer_in(address_at(source.items[0], source.value));
        if ((opcode != "add.s64" && opcode != "add.u64") || instruction.operands.size() != 3)
            return std::nullopt;
        const ptx::Operand& addend = instruction.operands[2];
        if (addend.kind == OperandKind::integer) return address_at(source, addend.value);
        auto address = is_set_once(addend) ? address_at(source, 0) : std::nullopt;
        if (!address || (address->line != 0 && address->line != line_of(instruction))) return std::nullopt;
        address->line = line_of(instruction);
        return subscripted(*std::move(address), addend, stride_of(addend));
    }

    // What the pointer that is stored at an address points to.
    static std::optional<TypedAddress> pointer_in(std::optional<TypedAddress> address) {
        for (int depth = 0; address && depth < ptx::deepest_type && address->narrow();) ++depth;
        return address && address->offset == 0 ? target_of(address->type, address->name) : std::nullopt;
    }

    // In a debug build atomicAdd and its kin are calls, whose first argument is the address.
    bool is_address_of_atomic(std::size_t number, const MemoryInstruction& access) const {
        const ptx::Operand& base = access.address->items[0];
        if (base.kind != OperandKind::variable || body_.variables[base.index].name != "param0") return false;
        while (number + 1 < body_.instructions.size() &&
               body_.instructions[number].opcode.starts_with("st.param"))
            ++number;
        const ptx::Instruction& call = body_.instructions[number];
        return call.opcode.starts_with("call") &&
               std::ranges::any_of(call.operands, [](const ptx::Operand& one) {
                   return one.kind == OperandKind::symbol && source_name(one.name).starts_with("atomic");
               });
    }

    void check_access(std::size_t number, const MemoryInstruction& access) {
        const ptx::Instruction& instruction = body_.instructions[number];
        if (instruction.opcode.starts_with("st.param")) {
            const auto passed = address_at(*access.data, 0);
            if (!passed || passed->line == 0 || passed->type.kind() == SourceType::Kind::array) return;
            check_subscripts(
                number, *passed,
                is_address_of_atomic(number, access) ? std::optional(Direction::atomic) : std::nullopt);
            return;
        }
        const auto address = address_at(access.address->items[0], access.address->value);
        if (!address) return;
        check_subscripts(number, *address, access.direction);
        const int alignment = address->in_variable ? 0 : vector_alignment(address->type);
        if (alignment > access.element_bytes && access.data->items.empty()) {
            AlignmentCheck& check =
                checks_.alignments[number] = {*access.address, alignment, access.direction};
            check.address.value -= address->offset_in(alignment);
        }
    }

    // The address of an element that does not exist is harmless, so the check waits for its use.
    void check_subscripts(std::size_t number, TypedAddress address, std::optional<Direction> direction) {
        if (address.line != line_of(body_.instructions[number])) return;
        if (static_cast<std::uint64_t>(address.offset) >= address.type.bytes()) {
            // A constant subscript has become part of the offset.
            if (address.type.kind() != SourceType::Kind::array || address.type.bytes() == 0) return;
            address.subscripts.push_back(
                address.check_of({.kind = OperandKind::integer, .value = address.offset}));
        }
        for (SubscriptCheck& check : address.subscripts) {
            check.subscript.direction = direction;
            checks_.subscripts.emplace(number, std::move(check));
        }
    }

    Unit& unit_;
    const ptx::Body& body_;
    AddressChecks& checks_;
    const ptx::DebugInfo::Pointers& pointers_;
    std::vector<RegisterFacts> registers_;
};

}  // namespace

void check_typed_addresses(Unit& unit, const ptx::Function& function, const ptx::Body& body,
                           AddressChecks& checks) {
    TypedAddresses addresses(unit, function, body, checks);
    for (std::size_t number = 0; number < body.instructions.size(); ++number) addresses.follow(number);
}

}  // namespace warpbook::simulator::machine
