#include "simulator/tracing/source_map.hpp"

#include <algorithm>
#include <fstream>

#include "simulator/tracing/dead_stores.hpp"

namespace warpbook::simulator::tracing {
namespace {

using machine::Flow;
using machine::Op;

constexpr std::size_t most_parts_of_a_variable = 16;
constexpr std::size_t most_variable_tracks = 600;

bool is_jump(const Op& op) {
    return op.flow == Flow::branch && !op.guarded;
}

bool leads_to_return(const machine::Function& function, const Op* op) {
    for (std::size_t jumps = 0; is_jump(*op) && jumps < function.code.size(); ++jumps)
        op = &function.code[op->jump_to];
    return (op->flow == Flow::ret || op->flow == Flow::exit) && !op->guarded;
}

// A block of code that states no line seems to have that of the block above it, wherever it was entered from.
bool has_inherited_line(const machine::Function& function, std::uint32_t at) {
    for (const int location = function.code[at].location;
         at > 0 && function.code[at - 1].location == location; --at) {
        if (is_jump(function.code[at - 1])) return true;
    }
    return false;
}

bool only_passes_values_on(std::string_view opcode) {
    return opcode.starts_with("mov.") || opcode.starts_with("st.param") || opcode == "bra.uni" ||
           opcode == "ret";
}

bool writes(const Op& op, const machine::Operand& target) {
    return std::ranges::any_of(op.out, [&](const machine::Operand& out) {
        return out.row.bank == target.row.bank &&
               out.row.index - target.row.index < static_cast<unsigned>(target.rows());
    });
}

// The compiler lists a variable's registers by stretches of code, as if that had no branches. Only the start
// of a stay is sure to be right, so a value is read there, and wherever the register is written again. A
// write that ends the stay is another value's.
void bind(const Variable& variable, const machine::Function& function, std::uint32_t at, SiteFacts& facts) {
    const Op& op = function.code[at];
    const bool is_first_op = at == 0 || function.code[at - 1].instruction != op.instruction;
    const bool falls_through = op.flow == Flow::next && function.code[at + 1].instruction != op.instruction;
    for (const auto& [range, held_in] : variable.stays) {
        if (is_first_op && range.begin == op.instruction && op.instruction != 0)
            facts.before.push_back({&variable, held_in});
        if ((falls_through && range.begin == op.instruction + 1) ||
            (range.holds(op.instruction) && range.holds(op.instruction + 1) && held_in &&
             writes(op, *held_in)))
            facts.after.push_back({&variable, held_in});
    }
}

}  // namespace

const SiteFacts& SourceMap::facts_of(machine::Site site) {
    const auto [known, is_new] = facts_.try_emplace(site);
    SiteFacts& facts = known->second;
    if (!is_new) return facts;
    const machine::Program& program = context_.launch.program;
    const machine::Frame& frame = program.frame_of(site);
    const machine::Function& function = *frame.function;
    const std::uint32_t at = site - frame.first_site;
    const Op& op = function.code[at];
    const std::vector<machine::SourceLine> lines = program.lines(site);
    const report::Position where = context_.sources.position(lines);
    facts.ends_thread = !frame.caller && leads_to_return(function, &op);
    if (where.line == 0) return facts;
    facts.place = place_of(frame, at, where);
    facts.is_users = op.location >= 0 && context_.sources.position({lines.data(), 1}).line != 0;
    const bool is_last = facts.ends_thread && !is_jump(op);
    facts.is_quiet = facts.is_users && !is_last &&
                     ((!function.names.has_own_line[op.instruction] && op.role == machine::Role::none &&
                       (op.flow == Flow::next || is_jump(op))) ||
                      (is_jump(op) && is_mere_jump(where)));
    facts.has_doubtful_line = facts.is_users && only_passes_values_on(function.opcodes[op.instruction]) &&
                              has_inherited_line(function, at);
    for (const Variable& variable : variables_of(frame)) bind(variable, function, at, facts);
    return facts;
}

const std::vector<std::string>& SourceMap::lines_of(const std::string& file) {
    const auto [known, is_new] = files_.try_emplace(file);
    if (!is_new) return known->second;
    std::ifstream text(file);
    for (std::string line; std::getline(text, line);) known->second.push_back(line);
    return known->second;
}

// As the compiler puts in everywhere, and not `break` or its like.
bool SourceMap::is_mere_jump(const report::Position& where) {
    const std::vector<std::string>& lines = lines_of(where.file);
    if (where.line > std::ssize(lines)) return true;
    return std::ranges::none_of(std::array{"break", "continue", "return", "goto"}, [&](const char* word) {
        return lines[where.line - 1].find(word) != std::string::npos;
    });
}

bool SourceMap::is_stale(const ptx::ScopedVariable& declared, const machine::Function& function,
                         Variable::Range scope) {
    std::set<int> lines_with_code;
    for (const Op& op : function.code) {
        if (scope.holds(op.instruction) && op.location >= 0 &&
            function.locations[op.location].file == declared.file)
            lines_with_code.insert(function.locations[op.location].line);
    }
    return has_dead_store(declared.name, declared.line,
                          lines_of(function.unit->module().files.at(declared.file)), lines_with_code);
}

int SourceMap::place_of(const machine::Frame& innermost, std::uint32_t op, report::Position where) {
    std::vector<const Variable*> existing;
    for (const machine::Frame* frame = &innermost; frame; op = frame->called_at, frame = frame->caller) {
        const std::ptrdiff_t own = std::ssize(existing);
        for (const Variable& variable : variables_of(*frame)) {
            if (variable.scope.holds(frame->function->code[op].instruction)) existing.push_back(&variable);
        }
        std::stable_sort(
            existing.begin() + own, existing.end(),
            [](const Variable* one, const Variable* other) { return one->inlining > other->inlining; });
    }
    const auto [known, is_new] =
        place_numbers_.try_emplace({where.file, where.line, existing}, places_.size());
    if (is_new) places_.push_back({std::move(where), std::move(existing)});
    return known->second;
}

const std::vector<Variable>& SourceMap::variables_of(const machine::Frame& frame) {
    const machine::Function& function = *frame.function;
    const auto [known, is_new] = variables_.try_emplace({&function, frame.depth});
    if (!is_new) return known->second;
    const auto& files = function.unit->module().files;
    try {
        for (const ptx::ScopedVariable& declared :
             function.unit->debug_info().variables_of(*function.names.source)) {
            const auto file = files.find(declared.file);
            if (file == files.end() || declared.name.empty()) continue;
            const machine::SourceLine line{file->second, std::max(declared.line, 1)};
            if (context_.sources.position({&line, 1}).line != 0) add_variable(declared, frame, known->second);
        }
    } catch (const ptx::ParseError&) {  // NOLINT(bugprone-empty-catch): its lines are still there.
    }
    return known->second;
}

void SourceMap::add_variable(const ptx::ScopedVariable& declared, const machine::Frame& frame,
                             std::vector<Variable>& variables) {
    const machine::DebugNames& names = frame.function->names;
    const auto range_of = [&](const ptx::ScopedVariable::Range& labels) {
        const auto begin = names.labels.find(labels.begin);
        const auto end = names.labels.find(labels.end);
        return begin == names.labels.end() || end == names.labels.end()
                   ? Variable::Range{}
                   : Variable::Range{begin->second, end->second};
    };
    Variable variable{.name = declared.name,
                      .function = declared.function,
                      .scope = range_of(declared.scope),
                      .inlining = declared.inlining,
                      .depth = frame.depth};
    const std::uint64_t bytes = declared.type.bytes();
    std::uint32_t offset = 0;
    bool is_argument = false;
    for (const ptx::ScopedVariable::Home& home : declared.homes) {
        const auto symbol = names.symbols.find(home.symbol);
        if (symbol != names.symbols.end() && declared.homes.size() == 1 &&
            home.offset + bytes <= symbol->second.end) {
            variable.memory = symbol->second.row;
            offset = home.offset;
            is_argument = symbol->second.is_parameter && !frame.caller;
            break;
        }
        const auto held = names.registers.find(home.register_name);
        const bool is_held = held != names.registers.end() && bytes <= held->second.bytes;
        variable.stays.push_back({home.range ? range_of(*home.range) : Variable::Range{0, UINT32_MAX},
                                  is_held ? std::optional(held->second) : std::nullopt});
    }
    if (bytes <= sizeof(std::uint64_t)) variable.constant = declared.constant;
    const bool is_ever_held =
        std::ranges::any_of(variable.stays, [](const auto& stay) { return stay.held_in.has_value(); });
    if (!is_ever_held && !variable.memory && !variable.constant) return;
    if (is_stale(declared, *frame.function, variable.scope)) return;

    using Kind = Trace::Track::Kind;
    const Kind kind = is_argument || variable.constant ? Kind::launch_constant : Kind::variable;
    for (Part& part : parts_of(declared.type, most_parts_of_a_variable)) {
        if (log_.track_count() >= most_variable_tracks) break;
        const int track =
            log_.add_track({kind, std::string(declared.name) + part.path, std::string(declared.function)});
        part.offset += offset;
        variable.parts.push_back({std::move(part), track});
    }
    if (!variable.parts.empty()) variables.push_back(std::move(variable));
}

}  // namespace warpbook::simulator::tracing
