#include "report/document/page.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "base/strings.hpp"
#include "base/unicode.hpp"

namespace warpbook::report {
namespace {

constexpr int narrowest = 40;
constexpr int widest = 110;

// In the order of Ink.
constexpr std::array<std::string_view, 7> ink_codes{"",         "\x1b[1m",  "\x1b[2m", "\x1b[1;31m",
                                                    "\x1b[32m", "\x1b[33m", "\x1b[36m"};

std::string_view variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

// Controls, and the characters that have no width or turn the direction of the text.
bool is_hidden(char32_t code) {
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x200B && code <= 0x200F) ||
           (code >= 0x2028 && code <= 0x202E) || (code >= 0x2060 && code <= 0x2069) || code == 0xFEFF;
}

// The longest start of the text that fits.
std::string_view start_of(std::string_view text, int columns) {
    std::size_t end = 0;
    while (end < text.size()) {
        const std::size_t bytes = first_character(text.substr(end)).bytes;
        columns -= columns_of(text.substr(end, bytes));
        if (columns < 0) break;
        end += bytes;
    }
    return text.substr(0, end);
}

int width_of(const Span& span) {
    return columns_of(printable(span.text));
}

int width_of(const Line& spans) {
    int width = 0;
    for (const Span& span : spans) width += width_of(span);
    return width;
}

// A `command in backquotes` counts as one word if it fits on a line, so that it can be copied.
std::vector<std::string_view> words_of(std::string_view text, int columns) {
    std::vector<std::string_view> words;
    while (!text.empty()) {
        const std::size_t closing = text.starts_with('`') ? text.find('`', 1) : nowhere;
        const bool together = closing < static_cast<std::size_t>(std::max(columns - 2, 0));
        const std::size_t end = std::min(text.find(' ', together ? closing : 0), text.size());
        if (end > 0) words.push_back(text.substr(0, end));
        text.remove_prefix(std::max<std::size_t>(end, 1));
    }
    return words;
}

std::vector<std::string> wrapped(std::string_view text, int columns) {
    std::vector<std::string> lines(1);
    for (const std::string_view word : words_of(text, columns)) {
        if (!lines.back().empty()) {
            if (columns_of(lines.back()) + 1 + columns_of(word) > columns) {
                lines.emplace_back();
            } else {
                lines.back() += ' ';
            }
        }
        lines.back() += word;
    }
    return lines;
}

}  // namespace

Terminal Terminal::of(int descriptor) {
    Terminal terminal;
    winsize size{};
    if (::ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
        terminal.width = size.ws_col - 1;
    } else if (const long columns = std::strtol(std::string(variable("COLUMNS")).c_str(), nullptr, 10);
               columns > 0) {
        terminal.width = static_cast<int>(std::min<long>(columns, widest));
    }
    terminal.width = std::clamp(terminal.width, narrowest, widest);
    terminal.colour = ::isatty(descriptor) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
    return terminal;
}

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

void Page::whole_line(const Line& spans, int indent) {
    text_ += repeated(" ", indent);
    for (const Span& span : spans) {
        const bool inked = terminal_.colour && span.ink != Ink::plain && !span.text.empty();
        if (inked) text_ += ink_codes.at(static_cast<std::size_t>(span.ink));
        text_ += printable(span.text);
        if (inked) text_ += "\x1b[0m";
    }
    while (text_.ends_with(' ')) text_.pop_back();
    text_ += '\n';
}

void Page::line(const Line& spans, int indent) {
    if (width_of(spans) <= room(indent)) {
        whole_line(spans, indent);
        return;
    }
    Line cut;
    int left = room(indent) - 1;
    for (const Span& span : spans) {
        cut.push_back({std::string(start_of(printable(span.text), left)), span.ink});
        left -= width_of(span);
    }
    cut.push_back({"…", Ink::faint});
    whole_line(cut, indent);
}

void Page::heading(Line spans, const std::string& note) {
    const int space = std::min(terminal_.width, 80) - width_of(spans) - columns_of(note);
    if (!note.empty()) spans.push_back({repeated(" ", std::max(space, 2)) + note, Ink::faint});
    whole_line(spans, 0);
}

void Page::paragraph(std::string_view text, Ink ink, int indent) {
    for (const std::string_view part : split(text, '\n')) {
        if (part.starts_with("    ")) {
            whole_line({{std::string(part), ink}}, indent);
            continue;
        }
        for (const std::string& row : wrapped(printable(part), room(indent)))
            whole_line({{row, ink}}, indent);
    }
}

void Page::table(const std::vector<Line>& rows, std::string_view alignment, int indent) {
    std::vector<int> widths;
    for (const Line& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], width_of(row[column]));
        }
    }
    for (const Line& row : rows) {
        Line spans;
        for (std::size_t column = 0; column < row.size(); ++column) {
            if (widths[column] == 0) continue;
            const Span padding{repeated(" ", widths[column] - width_of(row[column]))};
            const bool left = column < alignment.size() && alignment[column] == 'l';
            if (!spans.empty()) spans.push_back({"  "});
            if (!left) spans.push_back(padding);
            spans.push_back({row[column].text, &row == &rows.front() ? Ink::faint : row[column].ink});
            if (left) spans.push_back(padding);
        }
        whole_line(spans, indent);
    }
}

void Page::gap() {
    if (text_.size() > 1 && !text_.ends_with("\n\n")) text_ += '\n';
}

}  // namespace warpbook::report
