// Traces as JSON, for the channel and for the page's script. What a trace has thousands of is an array, with
// its members in the order of their declarations.
#include "report/record/trace.hpp"

#include <bit>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "report/record/json.hpp"

namespace warpbook::report {
namespace {

template <class Enum>
Enum enum_in(const Json& value, Enum last) {
    return static_cast<Enum>(count_in(value, 0, static_cast<int>(last)));
}

int index_in(const Json& value, const auto& items) {
    return static_cast<int>(count_in(value, 0, std::ssize(items) - 1));
}

Json json_of_access(const Trace::Access& access) {
    return {access.track, access.verb, access.failed, access.lanes, access.cells_each, access.cells};
}

Trace::Access access_in(const Json& parts, const Trace& trace) {
    Trace::Access access{index_in(parts.at(0), trace.tracks),
                         enum_in(parts.at(1), Verb::atomic),
                         parts.at(2),
                         parts.at(3),
                         small_count_in(parts.at(4), 1, 64),
                         parts.at(5)};
    if (std::ssize(access.cells) != std::popcount(access.lanes))
        throw std::invalid_argument("damaged access");
    return access;
}

Json json_of_step(const Trace::Step& step) {
    Json changes = Json::array();
    for (const auto& [track, first, count, values] : step.changes)
        changes.push_back({track, first, count, values});
    Json accesses = Json::array();
    for (const Trace::Access& access : step.accesses) accesses.push_back(json_of_access(access));
    return {step.kind,  step.number,        step.warp,          step.lanes,
            step.place, std::move(changes), std::move(accesses)};
}

Trace::Step step_in(const Json& parts, const Trace& trace) {
    Trace::Step step{enum_in(parts.at(0), Trace::Step::Kind::cut), count_in(parts.at(1)),
                     small_count_in(parts.at(2), 0, 31), parts.at(3), index_in(parts.at(4), trace.places)};
    for (const Json& change : parts.at(5)) {
        step.changes.push_back({index_in(change.at(0), trace.tracks),
                                small_count_in(change.at(1), 0, Trace::most_cells),
                                small_count_in(change.at(2), 1, Trace::most_cells), change.at(3)});
    }
    for (const Json& access : parts.at(6)) step.accesses.push_back(access_in(access, trace));
    return step;
}

Json json_of_trace(const Trace& trace) {
    Json object{{"kernel", trace.kernel},   {"launch", trace.launch},           {"grid", trace.grid},
                {"block", trace.block},     {"block_index", trace.block_index}, {"chosen", trace.is_chosen},
                {"ending", trace.ending},   {"finding", trace.finding},         {"moment", trace.moment},
                {"tracks", Json::array()},  {"places", Json::array()},          {"steps", Json::array()},
                {"culprits", Json::array()}};
    for (const auto& [kind, name, function, cells, extents, members] : trace.tracks) {
        object["tracks"].push_back({{"kind", kind},
                                    {"name", name},
                                    {"function", function},
                                    {"cells", cells},
                                    {"extents", extents},
                                    {"members", members}});
    }
    for (const auto& [where, variables, hidden] : trace.places)
        object["places"].push_back(
            {{"file", where.file}, {"line", where.line}, {"variables", variables}, {"hidden", hidden}});
    for (const Trace::Step& step : trace.steps) object["steps"].push_back(json_of_step(step));
    for (const auto& [order, thread, step, access] : trace.culprits) {
        object["culprits"].push_back({{"order", order},
                                      {"thread", thread},
                                      {"step", step},
                                      {"access", access ? json_of_access(*access) : Json()}});
    }
    return object;
}

Trace trace_in(const Json& object) {
    Trace trace{.kernel = object.at("kernel"),
                .launch = count_in(object.at("launch")),
                .grid = extent_in(object.at("grid"), INT32_MAX),
                .block = extent_in(object.at("block"), 1024),
                .block_index = object.at("block_index"),
                .is_chosen = object.at("chosen"),
                .ending = object.at("ending"),
                .finding = object.at("finding"),
                .moment = count_in(object.at("moment"))};
    const std::int64_t threads = std::int64_t{trace.block[0]} * trace.block[1] * trace.block[2];
    if (threads > 1024) throw std::invalid_argument("too large a block");
    for (const Json& track : object.at("tracks")) {
        trace.tracks.push_back({enum_in(track.at("kind"), Trace::Track::Kind::global_array), track.at("name"),
                                track.at("function"), count_in(track.at("cells")), track.at("extents"),
                                track.at("members")});
    }
    for (const Json& place : object.at("places")) {
        trace.places.push_back({.where = position_in(place), .hidden = place.at("hidden")});
        for (const Json& track : place.at("variables"))
            trace.places.back().variables.push_back(index_in(track, trace.tracks));
    }
    for (const Json& step : object.at("steps")) trace.steps.push_back(step_in(step, trace));
    for (const Json& culprit : object.at("culprits")) {
        const Json& access = culprit.at("access");
        trace.culprits.push_back({small_count_in(culprit.at("order")),
                                  static_cast<int>(count_in(culprit.at("thread"), 0, threads - 1)),
                                  count_in(culprit.at("step")),
                                  access.is_null() ? std::nullopt : std::optional(access_in(access, trace))});
    }
    return trace;
}

}  // namespace

Json json_of(const Stepping& stepping) {
    Json object{{"input", stepping.input}, {"traces", Json::array()}, {"source", Json::array()}};
    for (const auto& trace : stepping.traces) object["traces"].push_back(json_of_trace(*trace));
    for (const auto& [where, text] : stepping.source)
        object["source"].push_back({{"file", where.file}, {"line", where.line}, {"text", text}});
    return object;
}

Stepping stepping_in(const Json& object) {
    Stepping stepping{object.at("input")};
    for (const Json& trace : object.at("traces"))
        stepping.traces.push_back(std::make_shared<const Trace>(trace_in(trace)));
    for (const Json& line : object.at("source"))
        stepping.source.push_back({position_in(line), line.at("text")});
    return stepping;
}

}  // namespace warpbook::report
