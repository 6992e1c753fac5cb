#include "report/document/bench_table.hpp"

#include "report/document/timings.hpp"
#include "report/record/quantities.hpp"

namespace warpbook::report {
namespace {

// "04/vector_loads_tuned"
std::string numbered_name(const Version& version) {
    const std::string& exercise = version.result.exercise;
    return exercise.substr(0, exercise.find('-')) + "/" + version.name;
}

void write_ceilings(Document& document, const Card& card) {
    document.paragraph(card.name + ", driver " + card.driver + ", CUDA " + card.toolkit, Style::bold);
    std::vector<Line> rows{{{"ceiling"}, {"measured"}, {"hardware's limit"}}};
    for (const Resource resource : all_resources) {
        if (card.ceilings[resource] <= 0) continue;
        rows.push_back({{title_of(resource)},
                        {rate_text(card.ceilings[resource], resource)},
                        {card.limits[resource] > 0 ? rate_text(card.limits[resource], resource) : ""}});
    }
    document.gap();
    if (rows.size() > 1) document.table(without_empty_columns(rows), "l");
}

Line bench_row(const Span& name, const Timing& timing, const Version& version, const Card& card) {
    const bool is_answer = timing.role == Timing::Role::kernel;
    const auto load = heaviest_load(timing, version.declared, card.ceilings);
    const auto share = is_answer ? version.share() : std::nullopt;
    const bool impossible = limit_exceeded(timing, version.declared, card).has_value();
    return {name,
            {time_text(timing.median_ms), name.style},
            {percent(timing.spread), Style::faint},
            {(impossible ? "! " : "") + speed_text(timing, version.declared, card),
             impossible ? Style::red : name.style},
            {share ? percent_beside(*share, version.result.speed_target) : "", name.style},
            {load ? percent(load->share) + " " + title_of(load->resource) : "", name.style}};
}

// A yardstick's name, short enough for the table to fit 80 columns.
std::string under_its_answer(const std::string& label) {
    return "  " + (label == device_copy_label ? "a device copy" : label);
}

void write_speeds(Document& document, const BenchRun& run) {
    std::vector<Line> rows{
        {{"answer, and yardstick"}, {"time"}, {"spread"}, {"speed"}, {"share"}, {"of ceiling"}}};
    for (const Versions& versions : run.exercises) {
        for (const Version& version : versions) {
            if (const Timing* headline = version.headline())
                rows.push_back(bench_row({numbered_name(version)}, *headline, version, run.card));
        }
        if (const Timing* yardstick = versions.back().yardstick()) {
            rows.push_back(bench_row({under_its_answer(yardstick->label), Style::faint}, *yardstick,
                                     versions.back(), run.card));
        }
    }
    if (rows.size() == 1) return;
    document.gap();
    document.table(without_empty_columns(rows), "l");
    document.gap();
    document.paragraph(
        "A time is the median of many runs, and its spread is their interquartile range. The share is speed "
        "over that of the yardstick, timed in the same run.",
        Style::faint);
}

void write_targets(Document& document, const BenchRun& run) {
    std::vector<Line> rows{{{"targets, set for an H100 or H200"}, {"share"}, {"target"}, {" "}}};
    for (const Versions& versions : run.exercises) {
        const Version& best = versions.back();
        const std::optional<double> target = best.result.speed_target;
        if (!target) continue;
        rows.push_back({{numbered_name(best)},
                        {best.share() ? percent_beside(*best.share(), target) : "not timed"},
                        {percent(*target)},
                        *best.meets_target() ? Span{"met", Style::green} : Span{"missed", Style::yellow}});
    }
    document.gap();
    if (rows.size() > 1) document.table(rows, "lrrl");
}

void write_impossible(Document& document, const BenchRun& run) {
    std::vector<std::string> sentences = impossible_ceilings(run.card);
    for (const Versions& versions : run.exercises) {
        for (const Version& version : versions) {
            for (const std::string& sentence : impossible_figures(version, run.card))
                sentences.push_back(sentence);
        }
    }
    if (sentences.empty()) return;
    document.gap();
    for (const std::string& sentence : sentences) document.paragraph("! " + sentence, Style::red);
    document.paragraph(
        "Do not trust such a figure: less work was done or timed than was counted, or the data stayed in the "
        "cache.");
}

}  // namespace

void write_bench(Document& document, const BenchRun& run) {
    write_ceilings(document, run.card);
    write_speeds(document, run);
    write_targets(document, run);
    write_impossible(document, run);
}

}  // namespace warpbook::report
