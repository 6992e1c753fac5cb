#include "report/html/html.hpp"

#include <array>
#include <utility>

#include "base/strings.hpp"
#include "base/unicode.hpp"

namespace warpbook::report {
namespace {

constexpr char escape = '\x1b';

// Page writes these and no others: it spells out any escape character in the text that it is given.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> tags{{
    {"\x1b[0m", "</span>"},
    {"\x1b[1m", "<span class=\"bold\">"},
    {"\x1b[2m", "<span class=\"faint\">"},
    {"\x1b[1;31m", "<span class=\"red\">"},
    {"\x1b[32m", "<span class=\"green\">"},
    {"\x1b[33m", "<span class=\"yellow\">"},
    {"\x1b[36m", "<span class=\"cyan\">"},
}};

std::string with_tags(std::string_view line) {
    std::string html;
    for (std::size_t at = line.find(escape); at != nowhere; at = line.find(escape)) {
        const std::string_view code = line.substr(at, line.find('m', at) + 1 - at);
        html += escaped(line.substr(0, at));
        for (const auto& [known, tag] : tags) {
            if (code == known) html += tag;
        }
        line.remove_prefix(at + code.size());
    }
    return html + escaped(line);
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

Page page_for_html() {
    return Page({.width = 1 << 20, .colour = true});
}

std::string html_of(const Page& page) {
    const std::string inset = repeated(" ", Page::inset);
    std::string html;
    bool in_block = false;
    for (const std::string_view line : split(page.text(), '\n')) {
        const bool is_inset = line.starts_with(inset);
        if (in_block && !is_inset) html += "</pre>\n";
        if (is_inset) {
            html += (in_block ? "\n" : "<pre>") + with_tags(line.substr(inset.size()));
        } else if (!line.empty()) {
            html += "<p>" + with_tags(trimmed(line)) + "</p>\n";
        }
        in_block = is_inset;
    }
    return in_block ? html + "</pre>\n" : html;
}

}  // namespace warpbook::report
