// Turns a function's PTX instructions into ops. The files in instructions/ say what each one means; this is
// what they have to work with.
#pragma once

#include <initializer_list>
#include <span>
#include <string>

#include "simulator/machine/decoding/address_checks.hpp"
#include "simulator/machine/decoding/program.hpp"

namespace warpbook::simulator::machine {

// Throws ptx::ParseError. An instruction that is not supported becomes an op that says so if it is reached.
Function decode(Program& program, Definition definition);

class Decoder;

// One instruction name. If two share a name, one says when it applies, and the other gets the rest.
struct Form {
    std::string_view name;
    void (*decode)(Decoder&);
    bool (*applies)(const Decoder&) = nullptr;
};

// Defining one of these, at namespace scope, adds its forms to the instruction set.
struct Family {
    Family(std::initializer_list<Form> forms);
};

inline constexpr ptx::Type predicate_type{ptx::Type::Class::predicate, 1};
inline constexpr ptx::Type word_type{ptx::Type::Class::unsigned_, 32};
inline constexpr ptx::Type address_type{ptx::Type::Class::unsigned_, 64};

struct Unsupported {
    std::string what{};  // Empty for the instruction itself.
};

inline void unsupported_if(bool condition) {
    if (condition) throw Unsupported{};
}

class Decoder {
public:
    Decoder(Program& program, Definition definition);
    Function decode() &&;

    // The instruction being decoded. Each of its modifiers must be taken, or it counts as not supported.
    std::string_view name() const { return name_; }
    std::string_view opcode() const { return instruction_->opcode; }
    bool take(std::string_view modifier);
    // The position in the list of the one that was taken.
    std::optional<int> take_one_of(std::initializer_list<std::string_view> modifiers);
    // The same, for a list in the order of an enumeration.
    template <class Enum>
    std::optional<Enum> take_enum(std::initializer_list<std::string_view> modifiers) {
        const auto position = take_one_of(modifiers);
        return position ? std::optional(static_cast<Enum>(*position)) : std::nullopt;
    }
    bool has(std::string_view modifier) const;
    ptx::Type type(std::size_t position = 0) const;
    std::size_t type_count() const { return types_.size(); }
    std::size_t operand_count() const { return instruction_->operands.size(); }
    const ptx::Operand& operand(std::size_t position) const;
    bool is_predicate(const ptx::Operand& operand) const;
    // The elements of a {vector} or of `a|b`; any other operand is its own single element.
    static std::span<const ptx::Operand> elements(const ptx::Operand& operand);

    // These may emit ops of their own, so call them before `emit`.
    Operand source(const ptx::Operand& operand, ptx::Type type);
    Operand source(std::size_t position, ptx::Type type) { return source(operand(position), type); }
    Operand destination(const ptx::Operand& operand, ptx::Type type);
    Operand destination(std::size_t position, ptx::Type type) { return destination(operand(position), type); }
    Address address(const ptx::Operand& operand, bool in_shared_window);
    Operand constant(std::uint64_t value, ptx::Type type);
    Operand temporary(ptx::Type type);
    // Copies of the values in one run of rows, for an op that has more inputs than it can list.
    Operand side_by_side(std::span<const Operand> values);
    Operand carry();

    // The reference is good until the next op is emitted.
    Op& emit(BoundHandler run, Propagation propagation = Propagation::by_handler, Operands out = {},
             Operands in = {});
    Op& emit(Flow flow, BoundHandler run = {});
    void emit_copy(Operand to, Operand from);
    // The usual shape: operand 0 gets a `result` from the following operands, which have the types `sources`.
    Op& emit_formula(BoundHandler run, ptx::Type result, std::initializer_list<ptx::Type> sources);
    // The same, where all have the instruction's type.
    Op& emit_formula(BoundHandler run, std::size_t sources);

    // The variable of the frame that [operand + offset] is known to lie in, if any.
    std::optional<std::uint32_t> frame_variable(const ptx::Operand& operand, std::int64_t offset) const;
    // The source variable that starts at `operand + offset`, where the operand is the stack pointer.
    std::optional<std::uint32_t> source_variable(const ptx::Operand& operand, std::int64_t offset) const;
    RowRange rows_of_parameter(const ptx::Operand& operand) const;
    const ptx::Instruction& instruction_at(const ptx::Operand& label) const;

    bool is_kernel() const { return is_kernel_; }
    Program& program() { return program_; }
    Function& function() { return function_; }

private:
    void lay_out_variables(const ptx::Function& source);

    void keep_verbatim(std::uint32_t first_register);

    void decode_instruction(const ptx::Instruction& instruction);
    void emit_address_checks();
    void translate();
    RowId allocate(int rows);
    RowId row_of(const ptx::Operand& reg);
    Operand address_of(const ptx::Operand& operand, ptx::Type type);
    bool is_stack_pointer(const ptx::Operand& operand) const;

    Program& program_;
    ptx::Body body_;
    Function function_;
    bool is_kernel_;
    std::vector<std::optional<RowId>> registers_;

    std::vector<std::uint32_t> frame_variables_;  // For each variable of the body.
    std::optional<std::uint32_t> depot_;          // The frame variable that the stack pointer points to.
    std::map<std::int64_t, std::uint32_t> depot_variables_;
    std::map<std::uint64_t, RowId> constants_;
    std::optional<Operand> carry_;
    AddressChecks address_checks_;

    const ptx::Instruction* instruction_ = nullptr;
    std::string_view name_;
    std::vector<std::string_view> modifiers_;
    std::vector<ptx::Type> types_;
    std::optional<RowId> guard_;
    std::vector<Operand> to_widen_;  // Results that are narrower than their 64-bit registers.
};

}  // namespace warpbook::simulator::machine
