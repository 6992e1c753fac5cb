// A Timeline, with a row of characters for each stream.
#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/strings.hpp"
#include "base/words.hpp"
#include "report/document/drawing.hpp"

namespace warpbook::report {
namespace {

constexpr int widest_timeline = 72;
constexpr std::size_t longest_stream_name = 18;
constexpr std::size_t most_timeline_rows = 12;

struct Look {
    const char* mark;
    Style style;
    const char* meaning;
};

// In the order of Timeline::Doing.
constexpr std::array<Look, 5> looks{{{">", Style::cyan, "to the GPU"},
                                     {"#", Style::green, "kernel"},
                                     {"<", Style::yellow, "to the host"},
                                     {"=", Style::plain, "other work"},
                                     {"·", Style::faint, "waiting"}}};

const Look& look_of(Timeline::Operation operation) {
    return looks.at(static_cast<std::size_t>(operation));
}

Line cells_of(const Timeline::Row& row, int width) {
    Line cells(static_cast<std::size_t>(width), {" "});
    const auto column = [&](double time) {
        return static_cast<int>(std::lround(std::clamp(time, 0.0, 1.0) * width));
    };
    for (const Timeline::Bar& bar : row.bars) {
        const Look& look = look_of(bar.operation);
        const int first = std::min(column(bar.begin), width - 1);
        const int end = std::max(column(bar.end), first + 1);
        const bool bracketed = end - first >= 3 && bar.operation != Timeline::Operation::waiting;
        for (int at = first; at < end; ++at) {
            const char* mark = bracketed && at == first ? "[" : bracketed && at == end - 1 ? "]" : look.mark;
            cells[static_cast<std::size_t>(at)] = {mark, look.style};
        }
    }
    while (!cells.empty() && cells.back().text == " ") cells.pop_back();
    return cells;
}

std::string gain_in_words(double gain) {
    const long tenths = std::lround(10 * gain);
    if (tenths <= 10) return "No time is saved by overlap.";
    return "Overlap makes it " + std::to_string(tenths / 10) + "." + std::to_string(tenths % 10) +
           " times as fast as one thing after another.";
}

}  // namespace

void draw(Document& document, const Timeline& timeline) {
    std::size_t names = 0;
    for (const auto& row : timeline.rows)
        names = std::max(names, std::min(row.name.size(), longest_stream_name));
    const int width =
        std::clamp(document.room(Document::inset) - static_cast<int>(names) - 2, 8, widest_timeline);

    document.paragraph("Your streams, with time running to the right (a model, not a measurement):",
                       Style::faint, Document::inset);
    std::set<Timeline::Operation> seen;
    const std::size_t shown = std::min(timeline.rows.size(), most_timeline_rows);
    for (std::size_t number = 0; number < shown; ++number) {
        const Timeline::Row& row = timeline.rows[number];
        std::string name = row.name.substr(0, names);
        name.resize(names + 2, ' ');
        Line line = cells_of(row, width);
        line.insert(line.begin(), {name});
        document.line(line, Document::inset);
        for (const Timeline::Bar& bar : row.bars) seen.insert(bar.operation);
    }
    if (const auto hidden = static_cast<std::int64_t>(timeline.rows.size() - shown); hidden > 0)
        document.line({{"and " + counted(hidden, "more stream"), Style::faint}}, Document::inset);

    Line legend;
    for (const Timeline::Operation operation : seen) {
        const Look& look = look_of(operation);
        if (!legend.empty()) legend.push_back({"   "});
        legend.insert(legend.end(), {{look.mark, look.style}, {std::string(" ") + look.meaning}});
    }
    document.line(legend, Document::inset);
    if (seen.contains(Timeline::Operation::upload) || seen.contains(Timeline::Operation::download))
        document.paragraph(gain_in_words(timeline.gain), Style::faint, Document::inset);
}

}  // namespace warpbook::report
