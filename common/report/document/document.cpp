#include "report/document/document.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

#include "base/strings.hpp"
#include "base/unicode.hpp"

namespace warpbook::report {
namespace {

// Controls, and the characters that have no width or turn the direction of the text.
bool is_hidden(char32_t code) {
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x200B && code <= 0x200F) ||
           (code >= 0x2028 && code <= 0x202E) || (code >= 0x2060 && code <= 0x2069) || code == 0xFEFF;
}

}  // namespace

std::string printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const Character character = first_character(text);
        if (character.code == '\t') {
            result += "    ";
        } else if (!character.valid) {
            result += "\uFFFD";
        } else if (is_hidden(character.code)) {
            std::array<char, 16> spelled{};
            std::snprintf(spelled.data(), spelled.size(), "<U+%04X>", static_cast<unsigned>(character.code));
            result += spelled.data();
        } else {
            result += text.substr(0, character.bytes);
        }
        text.remove_prefix(character.bytes);
    }
    return result;
}

int width_of(const Line& spans) {
    int width = 0;
    for (const Span& span : spans) width += columns_of(printable(span.text));
    return width;
}

void Document::add(Row row) {
    for (Span& span : row.spans) span.text = printable(span.text);
    std::erase_if(row.spans, [](const Span& span) { return span.text.empty(); });
    rows_.push_back(std::move(row));
}

void Document::heading(Line spans, const std::string& note) {
    const int space = std::min(width_, 80) - width_of(spans) - columns_of(note);
    if (!note.empty()) spans.push_back({repeated(" ", std::max(space, 2)) + note, Style::faint});
    whole_line(spans, 0);
}

void Document::paragraph(std::string_view text, Style style, int indent) {
    for (const std::string_view part : split(text, '\n')) {
        const bool is_code = part.starts_with("    ");
        add({{{std::string(part.substr(is_code ? 4 : 0)), style}},
             indent + (is_code ? 4 : 0),
             is_code ? Overflow::kept : Overflow::wrapped});
    }
}

void Document::table(const std::vector<Line>& rows, std::string_view alignment, int indent) {
    std::vector<int> widths;
    for (const Line& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], width_of({row[column]}));
        }
    }
    for (const Line& row : rows) {
        Line spans;
        for (std::size_t column = 0; column < row.size(); ++column) {
            if (widths[column] == 0) continue;
            const Span padding{repeated(" ", widths[column] - width_of({row[column]}))};
            const bool left = column < alignment.size() && alignment[column] == 'l';
            if (!spans.empty()) spans.push_back({"  "});
            if (!left) spans.push_back(padding);
            spans.push_back({row[column].text, &row == &rows.front() ? Style::faint : row[column].style});
            if (left) spans.push_back(padding);
        }
        whole_line(spans, indent);
    }
}

void Document::gap() {
    if (!rows_.empty() && !rows_.back().spans.empty()) rows_.emplace_back();
}

}  // namespace warpbook::report
