// The stream timeline.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <set>

#include "base/words.hpp"
#include "report/html/markup.hpp"
#include "report/record/quantities.hpp"

namespace warpbook::report::web {
namespace {

using Operation = Timeline::Operation;

constexpr std::int64_t most_streams = 16;
constexpr std::int64_t most_bars = 400;

struct BarLook {
    const char* look;
    const char* word;  // Inside the bar.
    const char* meaning;
};

// In the order of Timeline::Doing.
constexpr std::array<BarLook, 5> bar_looks{{{"hue0", "up", "up: a copy to the GPU"},
                                            {"hue2", "kernel", "a kernel"},
                                            {"hue1", "down", "down: a copy to the host"},
                                            {"hue3", "other", "other: a fill, or a copy on one side"},
                                            {"waiting", "waits", "the host waits"}}};

const BarLook& bar_look(Operation operation) {
    return bar_looks.at(static_cast<std::size_t>(operation));
}

const Timeline* timeline_to_draw(const Result& result) {
    if (const auto* blamed = picture_of_mistake<Timeline>(result)) return blamed;
    return result.diagram ? &result.diagram->streams.timeline : nullptr;
}

bool is_bar_blamed(const Timeline::Bar& bar, const Result& result) {
    if (result.findings.empty()) return false;
    if (result.findings.front().kind() != Kind::stream_order && !picture_of_mistake<Timeline>(result))
        return false;
    constexpr std::string_view before_line = ", line ";
    const std::size_t at = bar.what.rfind(before_line);
    return at != std::string::npos &&
           is_blamed({result.file, std::atoi(bar.what.c_str() + at + before_line.size())}, result);
}

std::string overlap_in_words(const Timeline& timeline, bool has_copies) {
    const auto overlap = [](const Timeline::Bar& one, const Timeline::Bar& other) {
        return one.operation != Operation::waiting && other.operation != Operation::waiting &&
               std::min(one.end, other.end) - std::max(one.begin, other.begin) > 1e-9;
    };
    std::vector<Timeline::Bar> bars;
    for (const Timeline::Row& row : timeline.rows) bars.insert(bars.end(), row.bars.begin(), row.bars.end());
    bars.resize(std::min<std::size_t>(bars.size(), most_bars));
    bool any = false;
    for (std::size_t one = 0; one < bars.size(); ++one) {
        for (std::size_t other = 0; other < one; ++other) any = any || overlap(bars[one], bars[other]);
    }
    if (!any) return "Nothing overlaps: each starts when another has ended.";
    const double gain = std::round(10 * timeline.gain) / 10;
    if (!has_copies || gain <= 1) return "Some of them can run at the same time.";
    return markup({"Overlap makes the whole ", gain, " times as fast as one thing after another."});
}

std::string source_of_times(const Diagram::Streams& streams) {
    if (streams.card.empty()) {
        return "This is a model, not a measurement: a bar starts as soon as it may, and is as long as the "
               "bytes that it moves. Kernels that run at once share the GPU.";
    }
    return "The times are an estimate for " + as_text(streams.card) +
           ". They leave out the host's own work. The whole width stands for " +
           time_text(streams.estimated_ms) + ".";
}

}  // namespace

Section streams_section(const Result& result) {
    Section section{.name = "streams",
                    .title = "Stream timeline",
                    .how_to_read =
                        "Each row is a stream, and time runs to the right. A stream does its work in order; "
                        "bars above one another can run at the same time. ",
                    .absence = "there were not two kernels or copies to put in order"};
    const Timeline* timeline = timeline_to_draw(result);
    if (timeline == nullptr) return section;
    const bool is_verdicts = timeline == picture_of_mistake<Timeline>(result);
    section.how_to_read += source_of_times(is_verdicts ? Diagram::Streams{} : result.diagram->streams);

    std::string rows;
    std::set<Operation> seen;
    std::int64_t work = 0;
    std::int64_t streams = 0;
    std::int64_t drawn = 0;
    std::int64_t left_out = 0;
    bool has_blamed = false;
    for (const Timeline::Row& row : timeline->rows) {
        const std::int64_t earlier_work = work;
        std::string bars;
        for (const Timeline::Bar& bar : row.bars) {
            work += bar.operation != Operation::waiting ? 1 : 0;
            if (streams >= most_streams || drawn >= most_bars) {
                ++left_out;
                continue;
            }
            ++drawn;
            seen.insert(bar.operation);
            const bool blamed = is_bar_blamed(bar, result);
            has_blamed = has_blamed || blamed;
            const double begin = std::clamp(bar.begin, 0.0, 1.0);
            bars += markup({"<i class='", bar_look(bar.operation).look, blamed ? " blamed" : "",
                            "' tabindex='0' style='left:", 100 * begin,
                            "%;width:", 100 * (std::clamp(bar.end, begin, 1.0) - begin), "%' title='",
                            as_text(bar.what), "'><span>", bar_look(bar.operation).word, "</span></i>"});
        }
        streams += work > earlier_work ? 1 : 0;
        if (!bars.empty()) rows += markup({"<b>", as_text(row.name), "</b><div>", bars, "</div>"});
    }
    if (work < 2) return section;

    section.input = is_verdicts ? result.findings.front().input : result.diagram->streams.input;
    section.comes_first = is_verdicts || has_blamed || (result.findings.empty() && streams > 1);
    std::string legend;
    for (const Operation operation : seen)
        legend += swatch(bar_look(operation).look, bar_look(operation).meaning);
    if (has_blamed) legend += swatch("blamed", "named in the verdict");
    // Overlap is no gain while it is the mistake.
    const bool is_unordered =
        !result.findings.empty() && result.findings.front().kind() == Kind::stream_order;
    section.body = markup(
        {"<figure><figcaption><p class='shows'>", counted(work, "piece"), " of work in ",
         counted(streams, "stream"), ". ",
         is_unordered ? "This is one order in which they may run: only a wait would make it certain."
                      : overlap_in_words(*timeline, seen.contains(Operation::upload) ||
                                                        seen.contains(Operation::download)),
         !is_verdicts && result.diagram->streams.cut_short ? " Only the start of the run is drawn." : "",
         left_out > 0 ? " Not drawn: " + counted(left_out, "more bar") + "." : "",
         "</p></figcaption><div class='timeline'>", rows, "</div><p class='legend'>", legend,
         "</p><output></output></figure>"});
    return section;
}

}  // namespace warpbook::report::web
