#include "authoring/figures/fields.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <regex>

#include "authoring/figures/accuracy.hpp"
#include "authoring/figures/tables.hpp"
#include "base/errors.hpp"
#include "base/strings.hpp"
#include "base/words.hpp"
#include "report/record/quantities.hpp"

namespace warpbook::figures {
namespace {

using report::Timing;
using report::Version;

struct Figure {
    double value = 0;
    std::string text{};
};

// FILE [ROW] [@"WORKLOAD"] WHAT
struct Query {
    std::string version{};
    std::string role{};
    std::string label{};
    std::string workload{};
    std::string what{};
};

Query query_in(const std::string& field) {
    static const std::regex form(
        R"re((\w+)(?: (cpu|transfers|yardstick)| "([^"]+)")?(?: @"([^"]+)")? (time|speed|share|ceiling|size))re");
    std::smatch parts;
    if (!std::regex_match(field, parts, form)) throw Error("{" + field + "} is no field.");
    return {parts[1], parts[2], parts[3], parts[4], parts[5]};
}

// "rounds = 1" is not in "rounds = 100", nor "n = 1" in "n = 1,024".
bool mentions(const std::string& workload, const std::string& part) {
    static const std::regex more_digits("^,?[0-9]");
    for (std::size_t at = workload.find(part); at != nowhere; at = workload.find(part, at + 1)) {
        const bool cuts_a_number = std::isdigit(static_cast<unsigned char>(part.back())) != 0 &&
                                   std::regex_search(workload.substr(at + part.size()), more_digits);
        if (!cuts_a_number) return true;
    }
    return false;
}

const Timing& row_for(const Query& query, const Version& version) {
    static const std::map<std::string, Timing::Role> roles{{"", Timing::Role::kernel},
                                                           {"cpu", Timing::Role::cpu_reference},
                                                           {"transfers", Timing::Role::with_transfers},
                                                           {"yardstick", Timing::Role::yardstick}};
    std::vector<std::string> workloads = workloads_of(version);
    workloads.insert(workloads.begin(), version.headline()->workload);
    for (const std::string& workload : workloads) {
        if (!query.workload.empty() && !mentions(workload, query.workload)) continue;
        const Timing* row = query.label.empty() ? row_of(version, workload, roles.at(query.role))
                                                : row_of(version, workload, query.label);
        if (row != nullptr) return *row;
    }
    throw NotMeasured(version.name + " has no such row. Its labels: " + joined(labels_of(version), "; ") +
                      ". Its workloads: " + joined(workloads_of(version), "; "));
}

Figure figure_for(const std::string& field, const Measurements& data) {
    if (field.starts_with("card ")) {
        const auto resource = report::resource_named(field.substr(5));
        if (!resource) throw Error("{" + field + "} is no field.");
        return {data.ceiling(*resource), rate_text(data.ceiling(*resource), *resource)};
    }
    const Query query = query_in(field);
    const Version& version = data.version(query.version);
    const Timing& row = row_for(query, version);
    if (query.what == "size") return {0, row.workload};
    if (query.what == "time") return {row.median_ms, report::time_text(row.median_ms)};
    if (query.what == "share") {
        const auto share = share_of(row, version.result.timings);
        if (!share) throw NotMeasured(version.name + " has no yardstick there");
        return {*share, report::percent_beside(*share, version.result.speed_target)};
    }
    const auto load = heaviest_load(row, version.declared, data.run().card.ceilings);
    if (!load) throw NotMeasured("the check of " + version.name + " counts neither bytes nor operations");
    if (query.what == "ceiling") return {load->share, report::percent(load->share)};
    return {rate_on(load->resource, row), data.speed_of(row, version)};
}

// Two digits are as many as a ratio of two timings is good for: "0.45", "2.6", "130".
std::string ratio_text(double ratio) {
    const double unit = std::pow(10.0, std::floor(std::log10(ratio)) - 1);
    const double value = std::round(ratio / unit) * unit;
    if (value >= 9.95) return grouped(std::llround(value));
    const std::string three_digits = report::rounded(value);
    return three_digits.substr(0, three_digits.size() - 1);
}

std::string machine_text(const Measurements& data) {
    const report::Card& card = data.run().card;
    return "Measured by `warpbook bench` on one " + card.name + ", with driver " + card.driver +
           " and CUDA " + card.toolkit + ".";
}

std::string processor_text(const Measurements& data) {
    for (const Version* version : data.solutions_in("")) {
        for (const Timing& timing : version->result.timings) {
            if (timing.role == Timing::Role::cpu_reference) return timing.hardware;
        }
    }
    throw NotMeasured("nothing was timed on a CPU");
}

std::string targets_met(const Measurements& data) {
    int targets = 0;
    int met = 0;
    for (const book::Exercise& exercise : data.book().exercises) {
        const auto versions = data.versions_of(exercise);
        targets += exercise.speed ? 1 : 0;
        met += !versions.empty() && versions.back()->meets_target().value_or(false) ? 1 : 0;
    }
    return std::to_string(met) + " of " + std::to_string(targets);
}

// A plain solution's name brings the tuned one with it. No name at all means the whole chapter.
std::vector<const Version*> versions_named(std::string_view names, const Measurements& data,
                                           const std::string& chapter) {
    if (names.empty()) return data.solutions_in(chapter);
    std::vector<const Version*> versions;
    for (const std::string_view name : split(names, ' ')) {
        const Version* version = &data.version(std::string(name));
        if (std::ranges::count(versions, version) == 0) versions.push_back(version);
        for (const Version* other : data.solutions_in("")) {
            if (other->name == version->name + "_tuned") versions.push_back(other);
        }
    }
    return versions;
}

}  // namespace

std::string field_text(std::string_view field, const Measurements& data, const std::string& chapter) {
    const std::string whole(field);
    const std::string first = whole.substr(0, whole.find(' '));
    const std::string rest(trimmed(field.substr(first.size())));

    if (first == "table" || first == "table_with_transfers")
        return solutions_table(data, versions_named(rest, data, chapter), first != "table");
    if (first == "rows") return rows_table(data, data.version(rest));
    if (first == "sweep") return sweep_table(data.version(rest));
    if (first == "break_even") {
        const std::string workload = break_even(data.version(rest));
        return workload.empty() ? "a size beyond those that were timed" : workload;
    }
    if (whole == "targets") return targets_table(data);
    if (whole == "targets_met") return targets_met(data);
    if (whole == "ceilings") return ceilings_table(data);
    if (whole == "loads") return loads_table(data);
    if (whole == "estimate_errors") return accuracy_table(read_accuracy(data.book().root));
    if (whole == "worst_estimates") return worst_estimates_table(read_accuracy(data.book().root));
    if (whole == "estimates_machine") return read_accuracy(data.book().root).machine;
    if (whole == "command") return "`" + replaced(data.run().command, "; ", "` and `") + "`";
    if (whole == "processor") return processor_text(data);
    if (whole == "machine")
        return machine_text(data) +
               (chapter.empty() ? "" : " [Performance](../../docs/performance.md) has the method.");

    const std::size_t slash = whole.find(" / ");
    if (slash == nowhere) return figure_for(whole, data).text;
    const double ratio =
        figure_for(whole.substr(0, slash), data).value / figure_for(whole.substr(slash + 3), data).value;
    if (!std::isnormal(ratio)) throw Error("{" + whole + "} is no ratio of two numbers.");
    return ratio_text(ratio);
}

}  // namespace warpbook::figures
