#include "authoring/figures/tables.hpp"

#include <algorithm>
#include <regex>

#include "base/strings.hpp"
#include "report/record/quantities.hpp"

namespace warpbook::figures {
namespace {

using report::Timing;
using report::Version;
using Cells = std::vector<std::string>;
using enum Timing::Role;

// The first row holds the headings. A column with nothing under its heading is left out.
std::string markdown(const std::vector<Cells>& rows) {
    if (rows.size() < 2) throw NotMeasured("there is nothing for the table");
    std::vector<std::string> lines(rows.size(), "|");
    std::string rule = "|";
    for (std::size_t column = 0; column < rows[0].size(); ++column) {
        if (std::all_of(rows.begin() + 1, rows.end(), [&](const Cells& row) { return row[column].empty(); }))
            continue;
        for (std::size_t row = 0; row < rows.size(); ++row) {
            const std::string& cell = rows[row][column];
            lines[row] += cell.empty() ? " |" : " " + replaced(cell, "|", "\\|") + " |";
        }
        rule += "---|";
    }
    lines.insert(lines.begin() + 1, rule);
    return joined(lines, "\n");
}

std::string code(const std::string& name) {
    return "`" + name + "`";
}

std::string time_of(const Timing* timing) {
    return timing != nullptr ? report::time_text(timing->median_ms) : "";
}

// "1,024" for "n = 1,024", and "64 × 32" for "width = 64, height = 32".
std::string size_of(const std::string& workload) {
    static const std::regex length("^n = ([0-9,]+)$");
    static const std::regex shape("width = ([0-9,]+), height = ");
    return std::regex_replace(std::regex_replace(workload, length, "$1"), shape, "$1 × ");
}

std::string yardstick_of(const Version& version) {
    const Timing* row = version.yardstick();
    if (row == nullptr) return "";
    return row->label == report::device_copy_label ? "a copy" : row->label;
}

std::string share_of(const Version& version) {
    return version.share() ? report::percent_beside(*version.share(), version.result.speed_target) : "";
}

std::string outcome_of(const Version& version) {
    return version.meets_target().value_or(false) ? "met" : "**missed**";
}

// "[`dot_product_tuned`](../chapters/07-reductions/README.md)", for a page in docs/.
std::string link_to(const std::string& name, const book::Exercise& exercise) {
    return exercise.chapter.substr(0, 2) + " [" + code(name) + "](../chapters/" + exercise.chapter +
           "/README.md)";
}

}  // namespace

std::string solutions_table(const Measurements& data, const std::vector<const Version*>& versions,
                            bool show_transfers) {
    std::vector<Cells> rows{{"solution", "size", "one CPU core", "GPU", "GPU with transfers", "speed",
                             "compared with", "share of its speed", "target"}};
    for (const Version* version : versions) {
        const Timing& headline = *version->headline();
        const std::optional<double> target = version->result.speed_target;
        rows.push_back({code(version->name), size_of(headline.workload),
                        time_of(row_of(*version, headline.workload, cpu_reference)), time_of(&headline),
                        show_transfers ? time_of(row_of(*version, headline.workload, with_transfers)) : "",
                        data.speed_of(headline, *version), yardstick_of(*version), share_of(*version),
                        target ? report::percent(*target) + ", " + outcome_of(*version) : ""});
    }
    return markdown(rows);
}

std::string rows_table(const Measurements& data, const Version& version) {
    const bool has_several = workloads_of(version).size() > 1;
    std::vector<Cells> rows{{"size", code(version.name), "time", "speed"}};
    for (const Timing& timing : version.result.timings) {
        rows.push_back({has_several ? size_of(timing.workload) : "", timing.label, time_of(&timing),
                        data.speed_of(timing, version)});
    }
    return markdown(rows);
}

std::string sweep_table(const Version& version) {
    const Cells labels = labels_of(version);
    std::vector<Cells> rows{labels};
    rows[0].insert(rows[0].begin(), "size");
    for (const std::string& workload : workloads_of(version)) {
        Cells& row = rows.emplace_back(Cells{size_of(workload)});
        for (const std::string& label : labels) row.push_back(time_of(row_of(version, workload, label)));
    }
    return markdown(rows);
}

std::string targets_table(const Measurements& data) {
    std::vector<Cells> rows{{"solution", "time", "yardstick", "its time", "share", "target", "outcome"}};
    for (const book::Exercise& exercise : data.book().exercises) {
        if (!exercise.speed) continue;
        const std::string target = report::percent(*exercise.speed);
        const std::vector<const Version*> versions = data.versions_of(exercise);
        if (versions.empty()) {
            rows.push_back({link_to(exercise.name, exercise), "", "", "", "", target, "**not measured**"});
            continue;
        }
        const Version& best = *versions.back();
        rows.push_back({link_to(best.name, exercise), time_of(best.headline()), yardstick_of(best),
                        time_of(best.yardstick()), share_of(best), target, outcome_of(best)});
    }
    return markdown(rows);
}

std::string loads_table(const Measurements& data) {
    std::vector<Cells> rows{{"solution", "time", "spread", "speed", "ceiling", "share of it"}};
    for (const book::Exercise& exercise : data.book().exercises) {
        const std::vector<const Version*> versions = data.versions_of(exercise);
        if (versions.empty()) continue;
        const Version& best = *versions.back();
        const Timing& headline = *best.headline();
        if (const auto load = heaviest_load(headline, best.declared, data.run().card.ceilings)) {
            rows.push_back({link_to(best.name, exercise), time_of(&headline),
                            report::percent(headline.spread), data.speed_of(headline, best),
                            title_of(load->resource), report::percent(load->share)});
        }
    }
    return markdown(rows);
}

std::string ceilings_table(const Measurements& data) {
    std::vector<Cells> rows{{"ceiling", "measured", "hardware's limit"}};
    for (const report::Resource resource : report::all_resources) {
        const double limit = data.run().card.limits[resource];
        rows.push_back({title_of(resource), rate_text(data.ceiling(resource), resource),
                        limit > 0 ? rate_text(limit, resource) : ""});
    }
    return markdown(rows);
}

}  // namespace warpbook::figures
