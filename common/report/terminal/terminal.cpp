#include "report/terminal/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/process.hpp"
#include "base/strings.hpp"
#include "base/unicode.hpp"

namespace warpbook::report {
namespace {

constexpr int narrowest = 40;
constexpr int widest = 110;

// In the order of Style.
constexpr std::array<std::string_view, 7> style_codes{"",         "\x1b[1m",  "\x1b[2m", "\x1b[1;31m",
                                                      "\x1b[32m", "\x1b[33m", "\x1b[36m"};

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

Line cut_to(const Line& spans, int columns) {
    if (width_of(spans) <= columns) return spans;
    Line cut;
    int left = columns - 1;
    for (const Span& span : spans) {
        cut.push_back({std::string(start_of(span.text, left)), span.style});
        left -= columns_of(span.text);
    }
    cut.push_back({"…", Style::faint});
    return cut;
}

std::string line_text(const Line& spans, int indent, bool colour) {
    std::string text = repeated(" ", indent);
    for (const auto& [words, style] : spans) {
        const bool is_styled = colour && style != Style::plain && !words.empty();
        if (is_styled) text += style_codes.at(static_cast<std::size_t>(style));
        text += words;
        if (is_styled) text += "\x1b[0m";
    }
    return text.erase(text.find_last_not_of(' ') + 1) + '\n';
}

}  // namespace

Terminal Terminal::of(int descriptor) {
    Terminal terminal;
    winsize size{};
    if (::ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
        terminal.width = size.ws_col - 1;
    } else if (const long columns = std::strtol(variable("COLUMNS").c_str(), nullptr, 10); columns > 0) {
        terminal.width = static_cast<int>(std::min<long>(columns, widest));
    }
    terminal.width = std::clamp(terminal.width, narrowest, widest);
    terminal.colour = ::isatty(descriptor) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
    return terminal;
}

std::string text_of(const Document& document, bool colour) {
    std::string text;
    for (const auto& [spans, indent, overflow] : document.rows()) {
        const int room = document.room(indent);
        if (overflow == Document::Overflow::wrapped && !spans.empty()) {
            for (const std::string& line : wrapped(spans[0].text, room))
                text += line_text({{line, spans[0].style}}, indent, colour);
        } else {
            text +=
                line_text(overflow == Document::Overflow::cut ? cut_to(spans, room) : spans, indent, colour);
        }
    }
    return text;
}

}  // namespace warpbook::report
