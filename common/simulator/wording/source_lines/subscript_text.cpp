#include "simulator/wording/source_lines/subscript_text.hpp"

#include <cctype>
#include <fstream>
#include <map>

namespace warpbook::simulator::wording {
namespace {

constexpr int longest_statement = 8;  // In lines.
constexpr const char* blanks = " \t\r";

bool is_in_name(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

std::string_view skipping(std::string_view text, std::string_view characters) {
    return text.substr(std::min(text.size(), text.find_first_not_of(characters)));
}

std::string_view without_blanks(std::string_view text) {
    return skipping(text.substr(0, text.find_last_not_of(blanks) + 1), blanks);
}

// Removes the [subscripts] that the text starts with, and returns what they enclose.
std::vector<std::string_view> take_subscripts(std::string_view& text) {
    std::vector<std::string_view> taken;
    for (std::string_view rest; (rest = skipping(text, blanks)).starts_with('[');) {
        std::size_t end = 1;
        for (int depth = 1; depth > 0; ++end) {
            if (end == rest.size()) return taken;
            depth += static_cast<int>(rest[end] == '[') - static_cast<int>(rest[end] == ']');
        }
        taken.push_back(without_blanks(rest.substr(1, end - 2)));
        text = rest.substr(end);
    }
    return taken;
}

// Whether the text ends in "&", or in something like "&particles[i].".
bool takes_address(std::string_view before) {
    int depth = 0;
    for (; !before.empty(); before.remove_suffix(1)) {
        const char c = before.back();
        if (c == '[' && depth == 0) break;
        depth += static_cast<int>(c == ']') - static_cast<int>(c == '[');
        if (before.ends_with("->")) {
            before.remove_suffix(1);
        } else if (depth == 0 && !is_in_name(c) &&
                   std::string_view(".[( ").find(c) == std::string_view::npos) {
            break;
        }
    }
    return before.ends_with('&') && !before.ends_with("&&");
}

bool moves_address(std::string_view after) {
    after = skipping(after, ") \t");
    return after.starts_with('[') || after.starts_with('+') || after.starts_with('-');
}

bool could_be(std::string_view text, std::int64_t value) {
    return text.find_first_not_of("0123456789") != std::string_view::npos || text == std::to_string(value);
}

std::size_t end_of_name(std::string_view text, std::size_t at) {
    while (at < text.size() && is_in_name(text[at])) ++at;
    return at;
}

// The bodies of those that are defined above the line, by name.
std::map<std::string, std::string> macros_above(const report::Position& where) {
    std::map<std::string, std::string> macros;
    std::ifstream file(where.file);
    std::string* continued = nullptr;
    std::string text;
    for (int line = 1; line < where.line && std::getline(file, text); ++line) {
        std::string_view code = without_blanks(std::string_view(text).substr(0, text.find("//")));
        const std::string_view directive = skipping(code, "# \t");
        if (!continued && code.starts_with('#') && directive.starts_with("define")) {
            code = skipping(directive.substr(end_of_name(directive, 0)), blanks);
            continued = &(macros[std::string(code.substr(0, end_of_name(code, 0)))] = "");
            code.remove_prefix(end_of_name(code, 0));
        }
        if (continued) continued->append(code).append(" ");
        if (!code.ends_with('\\')) continued = nullptr;
    }
    return macros;
}

// A macro whose address is taken is left out: that pointer may go on into the next row.
void append_macro_bodies(std::string& statement, const report::Position& where) {
    std::map<std::string, std::string> macros = macros_above(where);
    for (std::size_t at = 0; at < statement.size(); at = std::max(at + 1, end_of_name(statement, at))) {
        const auto macro = macros.extract(statement.substr(at, end_of_name(statement, at) - at));
        if (macro && !takes_address(std::string_view(statement).substr(0, at)))
            statement += "; " + macro.mapped();
    }
}

}  // namespace

std::string statement_at(const report::Position& where) {
    std::string statement;
    for (int line = where.line; line < where.line + longest_statement; ++line) {
        const std::string text = Sources::text_at({where.file, line});
        const std::string_view code = without_blanks(std::string_view(text).substr(0, text.find("//")));
        statement.append(code).append(" ");
        if (code.ends_with(';') || code.ends_with('{') || code.ends_with('}')) break;
    }
    append_macro_bodies(statement, where);
    return statement;
}

std::optional<SubscriptText> find_subscript(std::string_view statement, const machine::Subscript& subscript,
                                            std::int64_t index) {
    const std::string& name = subscript.array;
    const auto dimension = static_cast<std::size_t>(subscript.dimension);
    std::optional<SubscriptText> found;
    if (name.empty()) return found;
    for (std::size_t at = 0; (at = statement.find(name, at)) != std::string_view::npos; at += name.size()) {
        const std::string_view before = statement.substr(0, at);
        std::string_view after = statement.substr(at + name.size());
        if ((at > 0 && is_in_name(before.back())) || (!after.empty() && is_in_name(after.front()))) continue;
        const std::vector<std::string_view> subscripts = take_subscripts(after);
        // A function that is given a pointer need not follow it, but a reference must be to something.
        const bool is_pointer = takes_address(before) && (moves_address(after) || !subscript.direction);
        if (subscripts.size() <= dimension || is_pointer) return std::nullopt;
        if (!could_be(subscripts[dimension], index) ||
            (subscript.in_first_row && subscripts[dimension - 1] != "0"))
            continue;
        const SubscriptText text{std::string(statement.substr(at, statement.size() - at - after.size())),
                                 std::string(subscripts[dimension])};
        found = !found || found->element == text.element ? text : SubscriptText{};
    }
    return found;
}

}  // namespace warpbook::simulator::wording
