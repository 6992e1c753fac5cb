#include "report/document/timings.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/strings.hpp"
#include "base/words.hpp"
#include "report/record/quantities.hpp"

namespace warpbook::report {
namespace {

std::string time_of(const Timing* timing) {
    return timing != nullptr ? time_text(timing->median_ms) : "";
}

std::string rate_of(const Timing* timing) {
    return timing != nullptr ? speed_text(*timing, timing->flops > 0) : "";
}

std::string label_of(const Timing& timing) {
    constexpr std::array<const char*, 4> defaults{"CPU reference", "kernel", "with transfers", "yardstick"};
    return timing.label.empty() ? defaults.at(static_cast<std::size_t>(timing.role)) : timing.label;
}

const Timing* first_with(Timing::Role role, const std::vector<Timing>& timings) {
    const auto found = std::ranges::find(timings, role, &Timing::role);
    return found != timings.end() ? &*found : nullptr;
}

void add_once(std::vector<std::string>& items, const std::string& item) {
    if (!item.empty() && std::ranges::find(items, item) == items.end()) items.push_back(item);
}

void add_hardware(std::vector<std::string>& hardware, const std::vector<Timing>& timings) {
    for (const Timing& timing : timings) {
        if (timing.hardware.empty()) continue;
        add_once(hardware,
                 (timing.role == Timing::Role::cpu_reference ? "CPU: " : "GPU: ") + timing.hardware);
    }
}

void write_workload(Document& document, const std::string& workload, std::vector<Timing> timings) {
    std::erase_if(timings, [&](const Timing& timing) { return timing.workload != workload; });
    std::vector<Line> rows{{{workload}, {"time"}, {"spread"}, {"speed"}, {"share"}}};
    using enum Timing::Role;
    for (const Timing::Role role : {cpu_reference, kernel, with_transfers, yardstick}) {
        for (const Timing& timing : timings) {
            if (timing.role != role) continue;
            const auto share = role == kernel || role == yardstick ? share_of(timing, timings) : std::nullopt;
            const Style style = role == kernel ? Style::bold : Style::plain;
            rows.push_back({{label_of(timing), style},
                            {time_of(&timing), style},
                            {percent(timing.spread), Style::faint},
                            {rate_of(&timing), style},
                            {share ? percent(*share) : "", style}});
        }
    }
    document.gap();
    document.table(without_empty_columns(rows), "l", Document::inset);
}

void write_counters(Document& document, const std::vector<Counter>& counters) {
    if (counters.empty()) return;
    std::vector<Line> rows{{{"counted in the simulator"}, {""}}};
    for (const auto& [label, value] : counters) {
        const bool whole = value == std::round(value);
        rows.push_back({{label}, {whole ? grouped(std::llround(value)) : rounded(value)}});
    }
    document.gap();
    document.table(rows, "l", Document::inset);
}

void write_estimates(Document& document, const Estimates& estimates) {
    constexpr std::array versions{"your answer", "the starter", "the solution", "the tuned solution"};
    std::vector<std::string> workloads;
    for (const Estimates::Row& row : estimates.rows) add_once(workloads, row.timing.workload);
    for (const std::string& workload : workloads) {
        std::vector<Line> rows{{{workload}, {"estimate"}, {"speed"}, {"share"}}};
        for (const auto& [version, timing, share] : estimates.rows) {
            if (timing.workload != workload) continue;
            const Style style = version == Estimates::Version::answer ? Style::bold : Style::plain;
            rows.push_back({{versions.at(static_cast<std::size_t>(version)), style},
                            {"~" + time_of(&timing), style},
                            {rate_of(&timing), style},
                            {share ? percent(*share) : "", style}});
        }
        document.gap();
        document.table(without_empty_columns(rows), "l", Document::inset);
    }
    document.paragraph(
        "Estimated for " + estimates.card + ", not measured." +
            (estimates.ceiling.empty() ? "" : " The share is speed over that of " + estimates.ceiling + ".") +
            " --profile says what limits each kernel.",
        Style::faint, Document::inset);
}

// The answer's, at its last size.
std::string estimate_of(const Result& result) {
    std::string text;
    if (!result.estimates) return text;
    for (const Estimates::Row& row : result.estimates->rows) {
        if (row.version == Estimates::Version::answer) text = "~" + time_of(&row.timing);
    }
    return text;
}

std::string stem_of(std::string_view path) {
    path.remove_prefix(path.rfind('/') + 1);
    return std::string(path.substr(0, path.rfind('.')));
}

// "04/vector_loads", or "04/vector_loads_tuned".
std::string short_name_of(const Result& result) {
    return result.exercise.substr(0, result.exercise.find('-')) + "/" + stem_of(result.file);
}

}  // namespace

std::vector<Line> without_empty_columns(std::vector<Line> rows) {
    for (std::size_t column = 0; column < rows.front().size(); ++column) {
        const auto is_empty = [&](const Line& row) { return row[column].text.empty(); };
        if (std::all_of(rows.begin() + 1, rows.end(), is_empty)) rows.front()[column].text.clear();
    }
    return rows;
}

void write_timings(Document& document, const Result& result) {
    std::vector<std::string> workloads;
    for (const Timing& timing : result.timings) {
        if (std::ranges::find(workloads, timing.workload) == workloads.end())
            workloads.push_back(timing.workload);
    }
    for (const std::string& workload : workloads) write_workload(document, workload, result.timings);

    std::vector<std::string> notes;
    add_hardware(notes, result.timings);
    const Timing* headline = headline_of(result.timings);
    const Timing* yardstick = headline != nullptr ? yardstick_for(*headline, result.timings) : nullptr;
    if (yardstick != nullptr) {
        notes.push_back(
            "The share is speed over that of " + label_of(*yardstick) +
            (result.speed_target ? "; the solution aims at " + percent(*result.speed_target) : ""));
    }
    if (headline == nullptr && !result.timings.empty() && !result.estimates)
        notes.emplace_back("Kernels are timed only on a GPU");
    if (!notes.empty()) document.paragraph(joined(notes, ". ") + ".", Style::faint, Document::inset);
    if (result.estimates) write_estimates(document, *result.estimates);
    write_counters(document, result.counters);
}

void write_timing_summary(Document& document, const std::vector<Result>& results) {
    std::vector<Line> rows{
        {{"solution"}, {"CPU"}, {"kernel"}, {"estimate"}, {"speed"}, {"share"}, {"target"}, {""}}};
    std::vector<std::string> notes;
    bool any_on_gpu = false;
    for (const Result& result : results) {
        if (result.timings.empty()) continue;
        const Timing* kernel = headline_of(result.timings);
        const auto share = kernel != nullptr ? share_of(*kernel, result.timings) : std::nullopt;
        // Where there is a tuned solution, the target is that one's.
        const bool has_tuned = std::ranges::any_of(results, [&](const Result& other) {
            return &other != &result && other.exercise == result.exercise &&
                   other.file.ends_with("_tuned.cu");
        });
        const auto target = has_tuned ? std::nullopt : result.speed_target;
        Span outcome;
        if (share && target)
            outcome = *share >= *target ? Span{"met", Style::green} : Span{"missed", Style::yellow};
        rows.push_back({{short_name_of(result)},
                        {time_of(first_with(Timing::Role::cpu_reference, result.timings))},
                        {time_of(kernel)},
                        {estimate_of(result)},
                        {rate_of(kernel)},
                        {share ? percent_beside(*share, target) : ""},
                        {target ? percent(*target) : ""},
                        outcome});
        add_hardware(notes, result.timings);
        if (result.estimates)
            add_once(notes,
                     "Estimates are for " + result.estimates->card + ", at larger sizes than the CPU's");
        any_on_gpu = any_on_gpu || kernel != nullptr;
    }
    if (rows.size() == 1) return;
    notes.emplace_back(any_on_gpu ? "A share is speed over the exercise's yardstick, timed in the same run"
                                  : "Kernels are timed only on a GPU, so no target was tried");
    document.gap();
    document.table(without_empty_columns(rows), "lrrrrrrl");
    document.gap();
    document.paragraph(joined(notes, ". ") + ".", Style::faint);
}

}  // namespace warpbook::report
