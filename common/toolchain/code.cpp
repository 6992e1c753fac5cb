#include "toolchain/code.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdio>

#include "base/strings.hpp"
#include "base/unicode.hpp"

namespace warpbook::toolchain {
namespace {

struct Lookalike {
    char32_t first;
    char32_t last;
    const char* name;
    const char* remedy;
};

constexpr const char* plain_space = "Type an ordinary space in its place.";
constexpr const char* delete_it = "Delete it, or type the line again.";

constexpr std::array<Lookalike, 16> lookalikes{{
    {0x00A0, 0x00A0, "no-break space", plain_space},
    {0x00AD, 0x00AD, "soft hyphen", delete_it},
    {0x00D7, 0x00D7, "multiplication sign", "Type * in its place."},
    {0x037E, 0x037E, "Greek question mark", "Type ; in its place."},
    {0x2000, 0x200A, "typographic space", plain_space},
    {0x200B, 0x200F, "zero-width character", delete_it},
    {0x2010, 0x2015, "typographic dash", "Type - in its place."},
    {0x2018, 0x201B, "curly quote", "Type ' in its place."},
    {0x201C, 0x201F, "curly quote", "Type \" in its place."},
    {0x202F, 0x202F, "no-break space", plain_space},
    {0x2060, 0x2060, "zero-width character", delete_it},
    {0x2212, 0x2212, "typographic minus", "Type - in its place."},
    {0x2264, 0x2265, "mathematical sign", "Type <= or >= in its place."},
    {0x3000, 0x3000, "full-width space", plain_space},
    {0xFEFF, 0xFEFF, "zero-width character", delete_it},
    {0xFF01, 0xFF5E, "full-width character", "Type it again with the keyboard set to English."},
}};

int line_at(std::string_view text, std::size_t offset) {
    return 1 + static_cast<int>(std::ranges::count(text.substr(0, offset), '\n'));
}

// One past the comment or literal that starts here, or `start` if none does.
std::size_t end_of_prose(std::string_view text, std::size_t start) {
    const auto past = [&](std::string_view closing, std::size_t from) {
        const std::size_t found = text.find(closing, from);
        return found == nowhere ? text.size() : found + closing.size();
    };
    const std::string_view rest = text.substr(start);
    if (rest.starts_with("//")) return past("\n", start);
    if (rest.starts_with("/*")) return past("*/", start + 2);
    if (rest.starts_with("R\""))
        return past(")" + std::string(rest.substr(2, rest.find('(') - 2)) + "\"", start);

    const bool digit_separator = start > 0 && is_in_name(text[start - 1]);
    if (rest[0] != '"' && (rest[0] != '\'' || digit_separator)) return start;
    std::size_t end = 1;
    while (end < rest.size() && rest[end] != rest[0] && rest[end] != '\n') end += rest[end] == '\\' ? 2 : 1;
    return std::min(start + end + 1, text.size());
}

}  // namespace

bool is_in_name(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

std::string code_of(std::string_view text) {
    std::string code(text);
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = end_of_prose(text, at);
        if (end == at) ++at;
        for (; at < end; ++at) code[at] = text[at] == '\n' ? '\n' : ' ';
    }
    return code;
}

// In Shift-JIS, GBK and Big5 the second byte of a character can be that of a backslash.
std::optional<Decoded> decode_source(std::string_view bytes) {
    std::optional<Decoded> decoded = decode_text(bytes);
    if (!decoded || decoded->encoding.empty() || decoded->encoding.starts_with("UTF-")) return decoded;
    std::string& text = decoded->text;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = std::max(end_of_prose(text, at), at + 1);
        if (text.compare(at, 2, "//") == 0) {
            const std::size_t last = text.find_last_not_of(" \t\n", end - 1);
            if (text[last] == '\\' && static_cast<unsigned char>(text[last - 1]) >= 0x80) text[last] = '?';
        }
        at = end;
    }
    return decoded;
}

std::optional<Mention> find_function(const Source& source, std::string_view name) {
    const std::string code = code_of(source.text);
    for (std::size_t at = code.find(name); at != nowhere; at = code.find(name, at + 1)) {
        std::size_t end = code.find_first_not_of(" \t\n", at + name.size());
        if ((at > 0 && is_in_name(code[at - 1])) || end == nowhere || code[end] != '(') continue;
        for (int depth = 1; depth > 0 && ++end < code.size();)
            depth += (code[end] == '(') - (code[end] == ')');
        const std::size_t line_start = code.rfind('\n', at) + 1;
        return Mention{line_at(code, at), source.text.substr(line_start, end + 1 - line_start)};
    }
    return std::nullopt;
}

bool may_have_device_lambda(const Source& source) {
    std::string code = code_of(source.text);
    std::erase_if(code, [](unsigned char letter) { return std::isspace(letter) != 0; });
    return std::ranges::any_of(std::array{"]__device__", "]__host__", ")__device__", ")__host__"},
                               [&](const char* sign) { return contains(code, sign); });
}

std::optional<report::Finding> find_stray_character(const Source& source) {
    const std::string code = code_of(source.text);
    for (std::size_t at = 0; at < code.size(); ++at) {
        if (static_cast<unsigned char>(code[at]) < 0xC0) continue;
        const Character character = first_character(std::string_view(code).substr(at));
        const auto* const stray = std::ranges::find_if(lookalikes, [&](const Lookalike& lookalike) {
            return character.code >= lookalike.first && character.code <= lookalike.last;
        });
        if (stray == lookalikes.end()) continue;

        std::array<char, 16> number{};
        std::snprintf(number.data(), number.size(), "U+%04X", static_cast<unsigned>(character.code));
        const std::size_t line_start = code.rfind('\n', at) + 1;
        const int column = 1 + columns_of(std::string_view(source.text).substr(line_start, at - line_start));
        const bool visible = stray->remedy != plain_space && stray->remedy != delete_it;
        return report::Finding{
            .cause = "compile-error/stray-character",
            .title = "A " + std::string(stray->name) + " in the code",
            .where = {source.name, line_at(code, at)},
            .message = "Column " + std::to_string(column) + " holds a " + stray->name + " (" +
                       (visible ? code.substr(at, character.bytes) + ", " : "") + number.data() +
                       "), which C++ does not accept. " + stray->remedy +
                       " Such characters often come with code copied from a web page, slides or a PDF."};
    }
    return std::nullopt;
}

}  // namespace warpbook::toolchain
