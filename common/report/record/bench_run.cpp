#include "report/record/bench_run.hpp"

#include <nlohmann/json.hpp>

#include "report/record/json.hpp"

namespace warpbook::report {
namespace {

std::string above_the_limit(const std::string& what, double rate, Resource resource, const Card& card) {
    return what + " comes to " + rate_text(rate, resource) + ", above the card's " + title_of(resource) +
           " limit of " + rate_text(card.limits[resource], resource) + ".";
}

Json rates_json(const Rates& rates) {
    Json object = Json::object();
    for (const Resource resource : all_resources) {
        if (rates[resource] > 0) object[std::string(name_of(resource))] = rates[resource];
    }
    return object;
}

Rates rates_in(const Json& object) {
    Rates rates;
    for (const Resource resource : all_resources)
        rates[resource] = object.value(std::string(name_of(resource)), 0.0);
    return rates;
}

Json version_json(const Version& version, const Card& card) {
    Json object = json_of(version.result);
    object["version"] = version.name;
    object["share"] = version.share() ? Json(*version.share()) : Json();
    object["above_limit"] = impossible_figures(version, card);
    if (version.declared) object["held_against"] = name_of(*version.declared);
    if (const auto met = version.meets_target()) object["met"] = *met;
    if (const Timing* yardstick = version.yardstick()) object["yardstick"] = yardstick->label;
    if (const Timing* headline = version.headline()) {
        object["spread"] = headline->spread;
        if (const auto load = heaviest_load(*headline, version.declared, card.ceilings))
            object["ceiling"] = {{"resource", name_of(load->resource)}, {"share", load->share}};
    }
    return object;
}

Version version_in(const Json& object) {
    Version version{object.at("version"),
                    {.exercise = object.at("exercise"), .file = object.at("file")},
                    resource_named(object.value("held_against", ""))};
    Result& result = version.result;
    for (const Status status : {Status::passed, Status::failed, Status::not_started}) {
        if (name_of(status) == object.at("status").get<std::string>()) result.status = status;
    }
    if (object.contains("speed_target")) result.speed_target = object.at("speed_target").get<double>();
    for (Json timing : object.at("timings")) {
        timing["type"] = "timing";
        result.timings.push_back(std::get<Timing>(decode(text_of(timing)).value()));
    }
    return version;
}

}  // namespace

const Timing* Version::yardstick() const {
    return headline() != nullptr ? yardstick_for(*headline(), result.timings) : nullptr;
}

std::optional<double> Version::share() const {
    return headline() != nullptr ? share_of(*headline(), result.timings) : std::nullopt;
}

std::optional<bool> Version::meets_target() const {
    if (!result.speed_target) return std::nullopt;
    return result.status == Status::passed && share().value_or(0) >= *result.speed_target;
}

void raise_ceilings(BenchRun& run) {
    for (const Versions& versions : run.exercises) {
        for (const Version& version : versions) {
            const Timing* yardstick = version.yardstick();
            if (yardstick == nullptr || limit_exceeded(*yardstick, version.declared, run.card)) continue;
            const auto load = heaviest_load(*yardstick, version.declared, run.card.ceilings);
            if (load && load->share > 1)
                run.card.ceilings[load->resource] = rate_on(load->resource, *yardstick);
        }
    }
}

std::vector<std::string> impossible_figures(const Version& version, const Card& card) {
    std::vector<std::string> sentences;
    for (const Timing& timing : version.result.timings) {
        if (const auto resource = limit_exceeded(timing, version.declared, card)) {
            const std::string what =
                "In " + version.name + ", \"" + timing.label + "\" with " + timing.workload;
            sentences.push_back(above_the_limit(what, rate_on(*resource, timing), *resource, card));
        }
    }
    return sentences;
}

std::vector<std::string> impossible_ceilings(const Card& card) {
    std::vector<std::string> sentences;
    for (const Resource resource : all_resources) {
        if (card.limits[resource] > 0 && card.ceilings[resource] > card.limits[resource])
            sentences.push_back(
                above_the_limit("A measured ceiling", card.ceilings[resource], resource, card));
    }
    return sentences;
}

std::string bench_json(const BenchRun& run) {
    const Card& card = run.card;
    Json results = Json::array();
    for (const Versions& versions : run.exercises) {
        Json best = version_json(versions.back(), card);
        for (std::size_t step = 0; step + 1 < versions.size(); ++step)
            best["steps"].push_back(version_json(versions[step], card));
        results.push_back(std::move(best));
    }
    return text_of({{"schema", 1},
                    {"command", run.command},
                    {"finished", run.finished},
                    {"card", card.name},
                    {"driver", card.driver},
                    {"toolkit", card.toolkit},
                    {"ceilings", rates_json(card.ceilings)},
                    {"limits", rates_json(card.limits)},
                    {"above_limit", impossible_ceilings(card)},
                    {"results", results}},
                   2) +
           '\n';
}

std::optional<BenchRun> read_bench_json(std::string_view text) {
    try {
        const Json record = Json::parse(text);
        BenchRun run{record.at("command"),
                     {record.at("card"), record.at("driver"), record.at("toolkit"),
                      rates_in(record.at("ceilings")), rates_in(record.at("limits"))}};
        for (const Json& best : record.at("results")) {
            Versions& versions = run.exercises.emplace_back();
            for (const Json& step : best.value("steps", Json::array())) versions.push_back(version_in(step));
            versions.push_back(version_in(best));
        }
        return run;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

}  // namespace warpbook::report
