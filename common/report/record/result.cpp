#include "report/record/result.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "report/record/json.hpp"

namespace warpbook::report {
namespace {

constexpr int schema = 1;

template <class Item>
Json array_of(const std::vector<Item>& items) {
    Json array = Json::array();
    for (const Item& item : items) array.push_back(json_of(item));
    return array;
}

Json rows_of(const Estimates& estimates) {
    constexpr std::array versions{"answer", "starter", "solution", "solution"};
    Json rows = Json::array();
    for (const auto& [version, timing, share] : estimates.rows) {
        rows.push_back({{"version", versions.at(static_cast<std::size_t>(version))},
                        {"card", estimates.card},
                        {"label", timing.label},
                        {"workload", timing.workload},
                        {"estimated_ms", timing.median_ms},
                        {"share", share ? Json(*share) : Json()}});
    }
    return rows;
}

Json shared_fields(const Result& result) {
    Json object{{"status", name_of(result.status)},
                {"file", result.file},
                {"findings", array_of(result.findings)},
                {"remarks", array_of(result.remarks)}};
    if (result.not_judged) object["not_judged"] = json_of(*result.not_judged);
    if (result.estimates) object["estimates"] = rows_of(*result.estimates);
    if (result.profile) object.update(json_of(*result.profile));
    return object;
}

}  // namespace

std::string_view name_of(Status status) {
    constexpr std::array<std::string_view, 4> names{"passed", "failed", "not-started", "not-judged"};
    return names.at(static_cast<std::size_t>(status));
}

Result for_student(Result result) {
    for (CaseVerdict& one : result.cases) {
        if (one.is_hidden) one = {one.title, true, one.status, one.compares, Cause::other(one.cause.kind())};
    }
    if (!result.hidden_case) return result;
    const std::string which =
        result.hidden_case->empty() ? "a hidden case" : "the hidden case \"" + *result.hidden_case + '"';
    if (result.not_judged)
        result.not_judged = {.reason =
                                 "It could not be judged in " + which + ". Your instructor can see why."};
    if (!result.findings.empty()) {
        const Kind kind = result.findings.front().kind();
        result.findings = {{.cause = Cause::other(kind),
                            .title = "A hidden case fails",
                            .where = {result.file},
                            .message = "It fails " + which + ". The kind of mistake is " +
                                       std::string(name_of(kind)) + "."}};
    }
    result.hidden_case.reset();
    std::erase_if(result.excerpts, [&](const Excerpt& excerpt) {
        return std::ranges::count(result.remarks, excerpt.where, &Remark::where) == 0;
    });
    return result;
}

Status status_of_program(const Result& result) {
    if (result.findings.empty() && result.not_judged) return Status::not_judged;
    return result.findings.empty() && result.exit_code == 0 ? Status::passed : Status::failed;
}

int exit_code_for(Status status) {
    if (status == Status::passed) return 0;
    return status == Status::not_judged ? 2 : 1;
}

const Timing* yardstick_for(const Timing& timing, const std::vector<Timing>& timings) {
    for (const Timing& other : timings) {
        if (other.role == Timing::Role::yardstick && other.workload == timing.workload) return &other;
    }
    return nullptr;
}

std::optional<double> share_of(const Timing& timing, const std::vector<Timing>& timings) {
    const Timing* yardstick = yardstick_for(timing, timings);
    if (yardstick == nullptr || timing.median_ms <= 0) return std::nullopt;
    const double by_time = yardstick->median_ms / timing.median_ms;
    if (timing.flops > 0 && yardstick->flops > 0) return by_time * timing.flops / yardstick->flops;
    if (timing.bytes > 0 && yardstick->bytes > 0) return by_time * timing.bytes / yardstick->bytes;
    return by_time;
}

const Timing* headline_of(const std::vector<Timing>& timings) {
    const Timing* first = nullptr;
    for (const Timing& timing : timings) {
        if (timing.role != Timing::Role::kernel) continue;
        if (yardstick_for(timing, timings) != nullptr) return &timing;
        if (first == nullptr) first = &timing;
    }
    return first;
}

Json json_of(const CaseVerdict& verdict) {
    Json object{{"title", verdict.title}, {"hidden", verdict.is_hidden}, {"status", name_of(verdict.status)}};
    if (verdict.status == Status::passed) object["compares"] = verdict.compares;
    if (verdict.status == Status::failed)
        object.update({{"cause", verdict.cause.id()}, {"input", verdict.input}});
    return object;
}

Json json_of(const Result& result) {
    Json object = shared_fields(result);
    object["exercise"] = result.exercise;
    object["timings"] = array_of(result.timings);
    object["counters"] = array_of(result.counters);
    object["output"] = result.output.text;
    if (result.hidden_case) object["hidden_case"] = *result.hidden_case;
    if (!result.cases.empty()) object["cases"] = array_of(result.cases);
    if (result.speed_target) object["speed_target"] = *result.speed_target;
    if (const Timing* headline = headline_of(result.timings)) {
        if (const auto share = share_of(*headline, result.timings)) object["share"] = *share;
    }
    return object;
}

std::string check_json(const std::vector<Result>& results) {
    return text_of({{"schema", schema}, {"results", array_of(results)}}, 2) + '\n';
}

std::string run_json(const Result& result) {
    Json object = shared_fields(result);
    object["schema"] = schema;
    object["exit_code"] = result.exit_code.value_or(exit_code_for(result.status));
    return text_of(object, 2) + '\n';
}

}  // namespace warpbook::report
