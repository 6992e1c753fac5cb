#include "report/html/html.hpp"

#include <array>

#include "base/strings.hpp"
#include "base/unicode.hpp"

namespace warpbook::report {
namespace {

std::string with_tags(const Line& spans) {
    // In the order of Style.
    constexpr std::array<const char*, 7> classes{"", "bold", "faint", "red", "green", "yellow", "cyan"};
    std::string html;
    for (const auto& [text, style] : spans) {
        const std::string name = classes.at(static_cast<std::size_t>(style));
        html += name.empty() ? escaped(text) : "<span class=\"" + name + "\">" + escaped(text) + "</span>";
    }
    return html;
}

}  // namespace

std::string escaped(std::string_view text) {
    std::string html;
    while (!text.empty()) {
        const Character character = first_character(text);
        const bool control = character.code < ' ' && character.code != '\n' && character.code != '\t';
        switch (character.valid && !control ? character.code : 0) {
            case 0: html += "\uFFFD"; break;
            case '&': html += "&amp;"; break;
            case '<': html += "&lt;"; break;
            case '>': html += "&gt;"; break;
            case '"': html += "&quot;"; break;
            case '\'': html += "&#39;"; break;
            default: html += text.substr(0, character.bytes);
        }
        text.remove_prefix(character.bytes);
    }
    return html;
}

std::string html_of(const Document& document) {
    std::string html;
    bool in_block = false;
    for (const Document::Row& row : document.rows()) {
        const std::string line = with_tags(row.spans);
        const bool is_inset = row.indent >= Document::inset && !line.empty();
        if (in_block && !is_inset) html += "</pre>\n";
        if (is_inset) {
            html += (in_block ? "\n" : "<pre>") + repeated(" ", row.indent - Document::inset) + line;
        } else if (!line.empty()) {
            html += "<p>" + line + "</p>\n";
        }
        in_block = is_inset;
    }
    return in_block ? html + "</pre>\n" : html;
}

}  // namespace warpbook::report
