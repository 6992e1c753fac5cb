#include "simulator/machine/decoding/decoder.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "simulator/machine/decoding/control_flow.hpp"
#include "simulator/machine/decoding/simplify.hpp"
#include "simulator/machine/instructions/families.hpp"
#include "simulator/machine/memory/addresses.hpp"
#include "simulator/ptx/parser.hpp"

namespace warpbook::simulator::machine {
namespace {

using Kind = ptx::Operand::Kind;

constexpr std::string_view pure_instructions[] = {"add", "sub", "mul", "mad",  "div",  "rem",
                                                  "min", "max", "neg", "and",  "or",   "xor",
                                                  "not", "shl", "shr", "setp", "selp", "cvt"};

// Never destroyed: a static destructor may launch a kernel.
auto& forms_by_name() {
    static auto* const forms = new std::unordered_multimap<std::string_view, Form>;
    return *forms;
}

// Simplifying leaves behind the jumps that others now pass over.
std::vector<bool> reachable_ops(const Function& function) {
    std::vector<bool> is_reached(function.code.size());
    std::vector<std::uint32_t> waiting{0};
    for (const auto& table : function.jump_tables) waiting.insert(waiting.end(), table.begin(), table.end());
    while (!waiting.empty()) {
        const std::uint32_t at = waiting.back();
        waiting.pop_back();
        if (at >= is_reached.size() || is_reached[at]) continue;
        is_reached[at] = true;
        const Op& op = function.code[at];
        if (op.flow == Flow::branch) waiting.push_back(op.jump_to);
        if (op.flow != Flow::branch || op.guarded) waiting.push_back(at + 1);
    }
    return is_reached;
}

}  // namespace

Family::Family(std::initializer_list<Form> forms) {
    for (const Form& form : forms) forms_by_name().emplace(form.name, form);
}

Function decode(Program& program, Definition definition) {
    return Decoder(program, definition).decode();
}

Decoder::Decoder(Program& program, Definition definition)
    : program_(program),
      body_(ptx::parse_body(*definition.function)),
      function_{.unit = definition.unit},
      is_kernel_(definition.function == &program.kernel()),
      registers_(body_.registers.size()) {
    function_.names.source = definition.function;
    lay_out_variables(*definition.function);
    if (!definition.unit->is_debug_build()) return;
    try {
        check_typed_addresses(*definition.unit, *definition.function, body_, address_checks_);
        check_split_vectors(*definition.unit, body_, address_checks_);
    } catch (const ptx::ParseError&) {
        // The code runs all the same, if its debug information is damaged.
    }
}

Function Decoder::decode() && {
    body_.instructions.push_back({.opcode = "ret", .location = static_cast<int>(body_.locations.size()) - 1});
    const std::uint32_t first_register = function_.rows;
    std::vector<std::uint32_t> first_op;
    for (const ptx::Instruction& instruction : body_.instructions) {
        first_op.push_back(function_.code.size());
        decode_instruction(instruction);
        function_.opcodes.push_back(instruction.opcode);
    }
    for (Op& op : function_.code) {
        if (op.flow == Flow::branch) op.jump_to = first_op[op.jump_to];
    }
    for (auto& table : function_.jump_tables) {
        for (std::uint32_t& target : table) target = first_op[target];
    }
    rank_ops(function_);
    function_.unset_registers = rows_read_before_written(function_, first_register);
    if (program_.is_verbatim()) {
        keep_verbatim(first_register);
    } else {
        simplify(function_, first_register, is_kernel_);
    }
    function_.locations = std::move(body_.locations);
    return std::move(function_);
}

void Decoder::keep_verbatim(std::uint32_t first_register) {
    Function simplified = function_;
    simplify(simplified, first_register, is_kernel_);
    std::vector<std::uint8_t> weights(body_.instructions.size());
    const std::vector<bool> is_reached = reachable_ops(simplified);
    for (std::size_t at = 0; at < simplified.code.size(); ++at)
        weights[simplified.code[at].instruction] += is_reached[at] ? 1 : 0;
    // An instruction's last op carries its weight, since that is the one that may end a turn.
    for (std::size_t at = function_.code.size(); at-- > 0;)
        function_.code[at].weight = std::exchange(weights[function_.code[at].instruction], 0);

    DebugNames& names = function_.names;
    names.labels = std::move(body_.labels);
    for (std::size_t at = 0; at < registers_.size(); ++at) {
        const auto& [name, bits] = body_.registers[at];
        if (const auto row = registers_[at])
            names.registers[name] = {*row, static_cast<std::uint8_t>((bits + 7) / 8)};
    }
    for (std::size_t at = 0; at < body_.variables.size(); ++at) {
        const ptx::Variable& variable = body_.variables[at];
        if (variable.space == ptx::StateSpace::parameter || variable.space == ptx::StateSpace::local)
            names.symbols[variable.name] = function_.variables[frame_variables_[at]];
    }
    for (const ptx::Instruction& instruction : body_.instructions)
        names.has_own_line.push_back(instruction.has_own_line);
}

void Decoder::lay_out_variables(const ptx::Function& source) {
    auto& variables = function_.variables;
    for (const ptx::Variable& variable : body_.variables) {
        const std::size_t position = frame_variables_.size();
        frame_variables_.push_back(variables.size());
        const bool is_parameter = variable.space == ptx::StateSpace::parameter;
        if (!is_parameter && variable.space != ptx::StateSpace::local) continue;
        const RowRange rows{allocate(rows_for(variable.bytes)), rows_for(variable.bytes)};
        variables.push_back({rows.first, 0, static_cast<std::uint32_t>(variable.bytes), is_parameter});
        if (position < source.results.size()) {
            function_.results.push_back(rows);
        } else if (position < source.results.size() + source.parameters.size()) {
            function_.parameters.push_back(rows);
        } else if (!is_parameter) {
            function_.locals.push_back(rows);
        }
        if (!variable.name.starts_with("__local_depot")) continue;
        // The compiler pools a function's local variables. Telling them apart again catches an overrun from
        // one into the next.
        depot_ = frame_variables_.back();
        for (const ptx::SourceVariable& part : function_.unit->source_variables(variable.name)) {
            if (part.bytes == 0 || part.offset + part.bytes > variable.bytes) continue;
            const auto [known, added] = depot_variables_.try_emplace(part.offset, variables.size());
            const auto begin = static_cast<std::uint32_t>(part.offset);
            const auto end = static_cast<std::uint32_t>(part.offset + part.bytes);
            if (added) variables.push_back({rows.first, begin, end, false, shape_of(part)});
            variables[known->second].end = std::max(variables[known->second].end, end);
        }
    }
    if (variables.size() > addresses::local_variables)
        throw ptx::ParseError("a function has too many variables");
}

void Decoder::decode_instruction(const ptx::Instruction& instruction) {
    instruction_ = &instruction;
    guard_.reset();
    const std::size_t ops_before = function_.code.size();
    try {
        if (instruction.guard) guard_ = row_of(*instruction.guard);
        emit_address_checks();
        if (instruction.opcode != ".branchtargets") translate();
    } catch (const Unsupported& unsupported) {
        function_.code.resize(ops_before);
        emit_unsupported(*this, unsupported.what.empty()
                                    ? "the instruction " + std::string(instruction.opcode)
                                    : unsupported.what);
    }
}

void Decoder::emit_address_checks() {
    const auto number = static_cast<std::size_t>(instruction_ - body_.instructions.data());
    const auto [first, last] = address_checks_.subscripts.equal_range(number);
    for (auto check = first; check != last; ++check) emit_check(*this, check->second);
    if (const auto check = address_checks_.alignments.find(number); check != address_checks_.alignments.end())
        emit_check(*this, check->second);
}

void Decoder::translate() {
    std::string_view rest = instruction_->opcode;
    const auto next_part = [&rest] {
        const std::string_view part = rest.substr(0, rest.find('.'));
        rest.remove_prefix(std::min(rest.size(), part.size() + 1));
        return part;
    };
    name_ = next_part();
    modifiers_.clear();
    types_.clear();
    to_widen_.clear();
    while (!rest.empty()) {
        const std::string_view part = next_part();
        if (const auto type = ptx::type_named(part)) {
            types_.push_back(*type);
        } else if (!part.starts_with("L1::") && !part.starts_with("L2::")) {  // Mere hints to the caches.
            modifiers_.push_back(part);
        }
    }
    const auto [first, last] = forms_by_name().equal_range(name_);
    const Form* chosen = nullptr;
    for (auto row = first; row != last; ++row) {
        if (row->second.applies ? row->second.applies(*this) : !chosen) chosen = &row->second;
    }
    unsupported_if(!chosen);
    const std::size_t first_op = function_.code.size();
    chosen->decode(*this);
    unsupported_if(!modifiers_.empty());
    for (const Operand& narrow : to_widen_) emit_widening(*this, {narrow.row, 8, narrow.is_signed}, narrow);
    // Arithmetic on reals is counted and traced.
    const bool is_pure = std::ranges::count(pure_instructions, name_) > 0 &&
                         std::ranges::none_of(types_, &ptx::Type::is_floating);
    for (Op& op : std::span(function_.code).subspan(first_op)) {
        if (op.run.function == run_copy ||
            (is_pure && op.propagation != Propagation::by_handler && op.in.size() > 0))
            op.purity = Purity::within_launch;
    }
}

bool Decoder::take(std::string_view modifier) {
    return std::erase(modifiers_, modifier) > 0;
}

std::optional<int> Decoder::take_one_of(std::initializer_list<std::string_view> modifiers) {
    const auto* taken = std::ranges::find_if(modifiers, [this](std::string_view one) { return take(one); });
    return taken == modifiers.end() ? std::nullopt
                                    : std::optional(static_cast<int>(taken - modifiers.begin()));
}

bool Decoder::has(std::string_view modifier) const {
    return std::ranges::count(modifiers_, modifier) > 0;
}

ptx::Type Decoder::type(std::size_t position) const {
    unsupported_if(position >= types_.size() || types_[position].bytes() > 8);
    return types_[position];
}

const ptx::Operand& Decoder::operand(std::size_t position) const {
    unsupported_if(position >= operand_count());
    return instruction_->operands[position];
}

bool Decoder::is_predicate(const ptx::Operand& operand) const {
    return operand.kind == Kind::reg && body_.registers[operand.index].bits == predicate_type.bits;
}

std::span<const ptx::Operand> Decoder::elements(const ptx::Operand& operand) {
    if (operand.kind == Kind::list || operand.kind == Kind::two_results) return operand.items;
    return {&operand, 1};
}

const ptx::Instruction& Decoder::instruction_at(const ptx::Operand& label) const {
    unsupported_if(label.kind != Kind::label);
    return body_.instructions[label.index];
}

Op& Decoder::emit(BoundHandler run, Propagation propagation, Operands out, Operands in) {
    return function_.code.emplace_back(
        Op{.run = run,
           .propagation = propagation,
           .guarded = guard_.has_value(),
           .guard_negated = guard_ && instruction_->guard->negated,
           .guard = guard_.value_or(RowId{}),
           .in = in,
           .out = out,
           .location = instruction_->location,
           .instruction = static_cast<std::uint32_t>(function_.opcodes.size())});
}

Op& Decoder::emit(Flow flow, BoundHandler run) {
    Op& op = emit(run);
    op.flow = flow;
    return op;
}

void Decoder::emit_copy(Operand to, Operand from) {
    emit(run_copy, Propagation::by_handler, {to}, {from});
}

Op& Decoder::emit_formula(BoundHandler run, ptx::Type result, std::initializer_list<ptx::Type> sources) {
    unsupported_if(operand_count() != sources.size() + 1);
    Operands in;
    for (const ptx::Type type : sources) in.push_back(source(in.size() + 1, type));
    return emit(run, Propagation::compute, {destination(0, result)}, in);
}

Op& Decoder::emit_formula(BoundHandler run, std::size_t sources) {
    const ptx::Type all = type();
    return sources == 1   ? emit_formula(run, all, {all})
           : sources == 2 ? emit_formula(run, all, {all, all})
                          : emit_formula(run, all, {all, all, all});
}

}  // namespace warpbook::simulator::machine
