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
    Ink ink;
    const char* meaning;
};

// In the order of Timeline::Doing.
constexpr std::array<Look, 5> looks{{{">", Ink::cyan, "to the GPU"},
                                     {"#", Ink::green, "kernel"},
                                     {"<", Ink::yellow, "to the host"},
                                     {"=", Ink::plain, "other work"},
                                     {"·", Ink::faint, "waiting"}}};

const Look& look_of(Timeline::Doing doing) {
    return looks.at(static_cast<std::size_t>(doing));
}

Line cells_of(const Timeline::Row& row, int width) {
    Line cells(static_cast<std::size_t>(width), {" "});
    const auto column = [&](double time) {
        return static_cast<int>(std::lround(std::clamp(time, 0.0, 1.0) * width));
    };
    for (const Timeline::Bar& bar : row.bars) {
        const Look& look = look_of(bar.doing);
        const int first = std::min(column(bar.begin), width - 1);
        const int end = std::max(column(bar.end), first + 1);
        const bool bracketed = end - first >= 3 && bar.doing != Timeline::Doing::waiting;
        for (int at = first; at < end; ++at) {
            const char* mark = bracketed && at == first ? "[" : bracketed && at == end - 1 ? "]" : look.mark;
            cells[static_cast<std::size_t>(at)] = {mark, look.ink};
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

void draw(Page& page, const Timeline& timeline) {
    std::size_t names = 0;
    for (const auto& row : timeline.rows)
        names = std::max(names, std::min(row.name.size(), longest_stream_name));
    const int width = std::clamp(page.room(Page::inset) - static_cast<int>(names) - 2, 8, widest_timeline);

    page.paragraph("Your streams, with time running to the right (a model, not a measurement):", Ink::faint,
                   Page::inset);
    std::set<Timeline::Doing> seen;
    const std::size_t shown = std::min(timeline.rows.size(), most_timeline_rows);
    for (std::size_t number = 0; number < shown; ++number) {
        const Timeline::Row& row = timeline.rows[number];
        std::string name = row.name.substr(0, names);
        name.resize(names + 2, ' ');
        Line line = cells_of(row, width);
        line.insert(line.begin(), {name});
        page.line(line, Page::inset);
        for (const Timeline::Bar& bar : row.bars) seen.insert(bar.doing);
    }
    if (const auto hidden = static_cast<std::int64_t>(timeline.rows.size() - shown); hidden > 0)
        page.line({{"and " + counted(hidden, "more stream"), Ink::faint}}, Page::inset);

    Line legend;
    for (const Timeline::Doing doing : seen) {
        const Look& look = look_of(doing);
        if (!legend.empty()) legend.push_back({"   "});
        legend.insert(legend.end(), {{look.mark, look.ink}, {std::string(" ") + look.meaning}});
    }
    page.line(legend, Page::inset);
    if (seen.contains(Timeline::Doing::upload) || seen.contains(Timeline::Doing::download))
        page.paragraph(gain_in_words(timeline.gain), Ink::faint, Page::inset);
}

}  // namespace warpbook::report
