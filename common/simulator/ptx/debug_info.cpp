#include "simulator/ptx/debug_info.hpp"

#include <algorithm>

#include "simulator/ptx/lexer.hpp"

namespace warpbook::simulator::ptx {
namespace {

constexpr std::string_view first_label_prefix = "$L__func_begin";
constexpr int deepest_scope = 256;

std::string_view first_label_of(const Function& function) {
    const std::string_view rest =
        function.text.substr(std::min(function.text.size(), function.text.find(first_label_prefix)));
    return rest.substr(0, rest.find(':'));
}

SourceVariable describe(const dwarf::Unit& unit, const dwarf::Entry& located, std::uint64_t offset) {
    const dwarf::Entry declared = unit.completed(located);
    const SourceType type(unit, declared.type);
    SourceVariable variable{std::string(declared.name), offset, type.bytes(),
                            type.element().bytes(),     {},     type};
    for (SourceType part = type; part.kind() == SourceType::Kind::array; part = part.target())
        variable.extents.push_back(part.extent());
    return variable;
}

// A register's number is its name, with the last letter in the lowest byte.
std::string register_name(std::uint64_t number) {
    std::string name;
    for (; number != 0; number >>= 8) name.insert(name.begin(), static_cast<char>(number));
    return name;
}

}  // namespace

DebugInfo::DebugInfo(const Module& module) : location_directives_(module.debug_locations) {
    if (module.debug_entries.empty()) return;
    try {
        Symbols symbols;
        abbreviations_ = assemble(module.debug_abbreviations, symbols);
        entries_ = assemble(module.debug_entries, symbols_);
        unit_.emplace(dwarf::Sections{entries_, abbreviations_}, 0);
        read_variables();
    } catch (const ParseError&) {
        by_symbol_.clear();
        by_first_label_.clear();
        function_entries_.clear();
    }
}

const DebugInfo::Pointers& DebugInfo::pointers_of(const Function& function) {
    return by_first_label_[first_label_of(function)];
}

// From the .b8 to .b64 directives of a section.
std::string DebugInfo::assemble(std::string_view directives, Symbols& symbols) {
    std::string bytes;
    Lexer lexer(directives);
    int width = 1;
    while (!lexer.at_end()) {
        if (lexer.accept(",")) continue;
        const Token token = lexer.peek();
        const auto type =
            token.kind == Token::Kind::directive ? type_named(token.text.substr(1)) : std::nullopt;
        if (type) {
            width = type->bytes();
            lexer.next();
            continue;
        }
        std::uint64_t value = 0;
        if (token.kind == Token::Kind::number || token.text == "-") {
            value = lexer.integer();
        } else {
            symbols[bytes.size()] = lexer.next().text;
            value = lexer.offset();
        }
        for (int byte = 0; byte < width; ++byte, value >>= 8) bytes.push_back(static_cast<char>(value));
    }
    return bytes;
}

std::string_view DebugInfo::symbol_at(const Symbols& symbols, std::size_t position) {
    const auto found = symbols.find(position);
    return found == symbols.end() ? std::string_view{} : found->second;
}

// Understands only a register, a symbol, and a symbol plus a constant.
ScopedVariable::Home DebugInfo::home_in(std::string_view expression, const std::string& section,
                                        const Symbols& symbols) {
    ScopedVariable::Home home;
    dwarf::Cursor cursor(expression);
    if (cursor.accept(dwarf::Operation::address)) {
        home.symbol = symbol_at(symbols, cursor.bytes(8).data() - section.data());
        if (cursor.accept(dwarf::Operation::plus)) home.offset = cursor.variable_length();
    } else if (cursor.accept(dwarf::Operation::in_register)) {
        home.register_name = register_name(cursor.variable_length());
    }
    return cursor.at_end() ? home : ScopedVariable::Home{};
}

void DebugInfo::read_variables() {
    std::string_view first_label;
    for (std::size_t position = unit_->first(); position < entries_.size();) {
        const dwarf::Entry entry = unit_->entry(position);
        if (entry.tag == dwarf::Tag::function && entry.code_attribute != 0) {
            first_label = symbol_at(symbols_, entry.code_attribute);
            function_entries_[first_label] = position;
        }
        position = entry.next;
        ScopedVariable::Home home = home_in(entry.location, entries_, symbols_);
        if (!home.symbol.empty()) {
            by_symbol_[home.symbol].push_back(describe(*unit_, entry, home.offset));
        } else if (home.register_name.starts_with("%rd") && !first_label.empty()) {
            SourceVariable variable = describe(*unit_, entry, 0);
            const SourceType::Kind kind = variable.type.kind();
            if (kind == SourceType::Kind::pointer || kind == SourceType::Kind::reference)
                by_first_label_[first_label].emplace(std::move(home.register_name), std::move(variable));
        }
    }
}

std::vector<ScopedVariable> DebugInfo::variables_of(const Function& function) {
    std::vector<ScopedVariable> variables;
    const auto entry = function_entries_.find(first_label_of(function));
    if (entry == function_entries_.end()) return variables;
    if (locations_.empty()) locations_ = assemble(location_directives_, location_symbols_);
    read_scope(unit_->entry(entry->second), {}, 0, variables);
    std::ranges::stable_sort(variables, {}, &ScopedVariable::line);
    return variables;
}

void DebugInfo::read_scope(const dwarf::Entry& scope, ScopedVariable outer, int depth,
                           std::vector<ScopedVariable>& variables) const {
    using dwarf::Tag;
    if (depth > deepest_scope || scope.code_attribute == 0) return;
    outer.scope = {symbol_at(symbols_, scope.code_attribute), symbol_at(symbols_, scope.code_end_attribute)};
    if (scope.tag != Tag::block) outer.function = unit_->completed(scope).name;
    if (scope.tag == Tag::inlined_function) ++outer.inlining;
    for (const dwarf::Entry& child : unit_->children(scope)) {
        if (child.tag == Tag::block || child.tag == Tag::inlined_function)
            read_scope(child, outer, depth + 1, variables);
        if (child.tag != Tag::variable && child.tag != Tag::parameter) continue;
        const dwarf::Entry declared = unit_->completed(child);
        ScopedVariable& variable = variables.emplace_back(outer);
        variable.name = declared.name;
        variable.file = declared.file;
        variable.line = declared.line;
        variable.type = SourceType(*unit_, declared.type);
        variable.homes = homes_of(child);
        variable.constant = child.constant;
    }
}

std::vector<ScopedVariable::Home> DebugInfo::homes_of(const dwarf::Entry& variable) const {
    if (!variable.location_list) return {home_in(variable.location, entries_, symbols_)};
    std::vector<ScopedVariable::Home> homes;
    for (dwarf::Cursor list(locations_, *variable.location_list);;) {
        const ScopedVariable::Range range{symbol_at(location_symbols_, list.position()),
                                          symbol_at(location_symbols_, list.position() + 8)};
        if (range.begin.empty()) return homes;
        list.bytes(16);
        homes.push_back(home_in(list.bytes(list.fixed(2)), locations_, location_symbols_));
        homes.back().range = range;
    }
}

}  // namespace warpbook::simulator::ptx
