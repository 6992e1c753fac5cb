#include "simulator/ptx/debug_info.hpp"

#include "simulator/ptx/lexer.hpp"

namespace warpbook::simulator::ptx {
namespace {

constexpr std::string_view first_label_prefix = "$L__func_begin";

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

DebugInfo::DebugInfo(const Module& module) {
    if (module.debug_entries.empty()) return;
    try {
        Symbols symbols;
        abbreviations_ = assemble(module.debug_abbreviations, symbols);
        symbols.clear();
        entries_ = assemble(module.debug_entries, symbols);
        unit_.emplace(dwarf::Sections{entries_, abbreviations_}, 0);
        read_variables(symbols);
    } catch (const ParseError&) {
        by_symbol_.clear();
        by_first_label_.clear();
    }
}

const DebugInfo::Pointers& DebugInfo::pointers_of(const Function& function) {
    const std::string_view rest =
        function.text.substr(std::min(function.text.size(), function.text.find(first_label_prefix)));
    return by_first_label_[rest.substr(0, rest.find(':'))];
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
            lexer.offset();
        }
        for (int byte = 0; byte < width; ++byte, value >>= 8) bytes.push_back(static_cast<char>(value));
    }
    return bytes;
}

// Keeps only a location that is a register, a symbol, or a symbol plus a constant.
void DebugInfo::read_variables(const Symbols& symbols) {
    const auto symbol_at = [&](std::size_t position) {
        const auto found = symbols.find(position);
        return found == symbols.end() ? std::string_view{} : found->second;
    };
    std::string_view first_label;
    for (std::size_t position = unit_->first(); position < entries_.size();) {
        const dwarf::Entry entry = unit_->entry(position);
        position = entry.next;
        if (entry.tag == dwarf::Tag::function && entry.code_attribute != 0)
            first_label = symbol_at(entry.code_attribute);
        dwarf::Cursor location(entry.location);
        if (location.accept(dwarf::Operation::address)) {
            const std::string_view symbol = symbol_at(location.bytes(8).data() - entries_.data());
            const std::uint64_t offset =
                location.accept(dwarf::Operation::plus) ? location.variable_length() : 0;
            if (location.at_end() && !symbol.empty())
                by_symbol_[symbol].push_back(describe(*unit_, entry, offset));
        } else if (location.accept(dwarf::Operation::in_register) && !first_label.empty()) {
            std::string name = register_name(location.variable_length());
            if (!location.at_end() || !name.starts_with("%rd")) continue;
            SourceVariable variable = describe(*unit_, entry, 0);
            const SourceType::Kind kind = variable.type.kind();
            if (kind == SourceType::Kind::pointer || kind == SourceType::Kind::reference)
                by_first_label_[first_label].emplace(std::move(name), std::move(variable));
        }
    }
}

}  // namespace warpbook::simulator::ptx
