#include "report/html/markup.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <functional>

#include "base/strings.hpp"
#include "report/html/html.hpp"

namespace warpbook::report::web {
namespace {

std::string line_link(const Position& where, const Result& result) {
    std::string name = "line " + std::to_string(where.line);
    if (where.file != result.file) return name + " of " + code(where.file);
    if (where.line > most_listed_lines) return name;
    return markup({"<a href='#", line_anchor(result, where.line), "'>", name, "</a>"});
}

}  // namespace

Piece::Piece(double number) {
    std::array<char, 32> digits{};
    std::snprintf(digits.data(), digits.size(), "%.5g", number);
    text = digits.data();
}

std::string markup(std::initializer_list<Piece> pieces) {
    std::string all;
    for (const Piece& piece : pieces) all += piece.text;
    return all;
}

std::string as_text(std::string_view text) {
    constexpr std::size_t longest = 300;
    if (text.size() <= longest) return escaped(printable(text));
    std::size_t end = longest;
    while (end > 0 && (text[end] & 0xC0) == 0x80) --end;  // Not inside a character.
    return escaped(printable(text.substr(0, end))) + "…";
}

std::string code(std::string_view text) {
    return "<code>" + as_text(text) + "</code>";
}

std::string line_anchor(const Result& result, std::int64_t line) {
    return markup({"f", std::to_string(std::hash<std::string>{}(result.file) % 1'000'000'000), "-", line});
}

std::string use_of(Verb verb, const std::string& buffer, const std::vector<Position>& lines,
                   const Result& result) {
    // In the order of Verb.
    constexpr std::array<const char*, 3> uses{"Reads of ", "Writes to ", "Atomics on "};
    std::vector<std::string> links;
    for (const Position& line : lines) {
        if (line.line > 0) links.push_back(line_link(line, result));
    }
    return markup({"<b>", uses.at(static_cast<std::size_t>(verb)), buffer.empty() ? "a buffer" : code(buffer),
                   "</b>", links.empty() ? "" : " (" + joined(links, ", ") + ")"});
}

bool is_blamed(const Position& where, const Result& result) {
    if (result.findings.empty() || where.line <= 0) return false;
    const Finding& finding = result.findings.front();
    return finding.where == where || std::ranges::count(finding.related, where, &Related::where) > 0;
}

std::string swatch(const std::string& look, const std::string& meaning) {
    return markup({"<span><i class='", look, "'></i>", meaning, "</span> "});
}

}  // namespace warpbook::report::web
