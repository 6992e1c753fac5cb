// A Diagram as JSON. An answer can write to the channel too, so all that a page computes with is checked
// here.
#include "report/record/diagram.hpp"

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "report/record/json.hpp"

namespace warpbook::report {
namespace {

std::int64_t code_of(const Touch& touch) {
    return 2 * (touch.thread + 1) + (touch.by_several ? 1 : 0);
}

Verb verb_in(const Json& object) {
    return static_cast<Verb>(count_in(object.at("verb"), 0, static_cast<int>(Verb::atomic)));
}

Json json_of_place(const Position& where) {
    return {{"file", where.file}, {"line", where.line}};
}

struct MapCount {
    const char* name;
    std::int64_t TouchMap::*member;
    std::int64_t least = 0;
};

constexpr std::array<MapCount, 10> map_counts{{{"element_bytes", &TouchMap::element_bytes, 1},
                                               {"elements", &TouchMap::elements},
                                               {"row_elements", &TouchMap::row_elements},
                                               {"used_elements", &TouchMap::used_elements},
                                               {"touched", &TouchMap::touched},
                                               {"touched_by_several", &TouchMap::touched_by_several},
                                               {"touched_padding", &TouchMap::touched_padding},
                                               {"strays", &TouchMap::strays},
                                               {"first_element", &TouchMap::first_element},
                                               {"columns", &TouchMap::columns, 1}}};

Json json_of_map(const TouchMap& map) {
    Json object{{"buffer", map.buffer},       {"verb", static_cast<int>(map.verb)},
                {"shared", map.shared},       {"column_major", map.column_major},
                {"cells", packed(map.cells)}, {"lines", Json::array()}};
    for (const MapCount& count : map_counts) object[count.name] = map.*count.member;
    for (const Position& line : map.lines) object["lines"].push_back(json_of_place(line));
    return object;
}

TouchMap map_in(const Json& object) {
    TouchMap map{.buffer = object.at("buffer"),
                 .verb = verb_in(object),
                 .shared = object.at("shared"),
                 .column_major = object.at("column_major")};
    for (const MapCount& count : map_counts) map.*count.member = count_in(object.at(count.name), count.least);
    for (const Json& line : object.at("lines")) map.lines.push_back(position_in(line));
    auto cells = unpacked(object.at("cells"));
    if (!cells || std::ssize(*cells) < map.columns) throw std::invalid_argument("damaged cells");
    map.cells = std::move(*cells);
    return map;
}

Json json_of_launch(const LaunchDiagram& launch) {
    Json object{{"kernel", launch.kernel},       {"where", json_of_place(launch.where)},
                {"number", launch.number},       {"maps_left_out", launch.maps_left_out},
                {"cut_short", launch.cut_short}, {"partial", launch.is_partial},
                {"maps", Json::array()}};
    for (const unsigned side : launch.grid) object["grid"].push_back(side);
    for (const unsigned side : launch.block) object["block"].push_back(side);
    for (const TouchMap& map : launch.maps) object["maps"].push_back(json_of_map(map));
    return object;
}

LaunchDiagram launch_in(const Json& object) {
    LaunchDiagram launch{.kernel = object.at("kernel"),
                         .where = position_in(object.at("where")),
                         .number = count_in(object.at("number")),
                         .grid = extent_in(object.at("grid"), INT32_MAX),
                         .block = extent_in(object.at("block"), 1024),
                         .cut_short = object.at("cut_short"),
                         .maps_left_out = count_in(object.at("maps_left_out")),
                         .is_partial = object.value("partial", false)};
    for (const Json& map : object.at("maps")) launch.maps.push_back(map_in(map));
    return launch;
}

Json json_of_cost(const LineCost& cost) {
    return {{"where", json_of_place(cost.where)}, {"verb", static_cast<int>(cost.verb)},
            {"requests", cost.requests},          {"transactions", cost.transactions},
            {"ideal", cost.ideal_transactions},   {"worst", json_of_picture(cost.worst)}};
}

LineCost cost_in(const Json& object) {
    return {position_in(object.at("where")),    verb_in(object),
            count_in(object.at("requests"), 1), count_in(object.at("transactions")),
            count_in(object.at("ideal"), 1),    std::get<AccessPattern>(picture_in(object.at("worst")))};
}

}  // namespace

std::array<unsigned, 3> extent_in(const Json& sides, std::int64_t most) {
    std::array<unsigned, 3> extent{};
    for (std::size_t axis = 0; axis < extent.size(); ++axis) extent[axis] = count_in(sides.at(axis), 1, most);
    return extent;
}

std::string packed(const std::vector<Touch>& cells) {
    std::string text;
    for (std::size_t first = 0, end = 0; first < cells.size(); first = end) {
        end = first + 1;
        const std::int64_t step = end < cells.size() ? code_of(cells[end]) - code_of(cells[first]) : 0;
        while (end < cells.size() && code_of(cells[end]) - code_of(cells[end - 1]) == step) ++end;
        text += std::to_string(code_of(cells[first])) + ' ' + std::to_string(step) + ' ' +
                std::to_string(end - first) + ' ';
    }
    return text;
}

std::optional<std::vector<Touch>> unpacked(const std::string& text) {
    std::vector<Touch> cells;
    for (const char* rest = text.c_str(); *rest != '\0';) {
        std::array<std::int64_t, 3> run{};
        for (std::int64_t& number : run) {
            char* end = nullptr;
            number = std::strtoll(rest, &end, 10);
            if (end == rest || *end != ' ' || number > largest_count || number < -largest_count)
                return std::nullopt;
            rest = end + 1;
        }
        auto [code, step, count] = run;
        if (std::ssize(cells) + count > TouchMap::most_cells) return std::nullopt;
        for (; count > 0; --count, code += step) {
            if (code < 0) return std::nullopt;
            cells.push_back({code / 2 - 1, code % 2 != 0});
        }
    }
    return cells;
}

Json json_of(const Diagram& diagram) {
    const auto& [threads, costs, streams, wrong_cells, stepping] = diagram;
    Json object{{"threads_input", threads.input},
                {"launches_in_all", threads.launches_in_all},
                {"launches", Json::array()},
                {"costs_input", costs.input},
                {"optimised", costs.optimised},
                {"lines_left_out", costs.lines_left_out},
                {"lines", Json::array()},
                {"streams_input", streams.input},
                {"cut_short", streams.cut_short},
                {"timeline", json_of_picture(streams.timeline)},
                {"costs_partial", costs.is_partial},
                {"card", streams.card},
                {"estimated_ms", streams.estimated_ms},
                {"stepping", json_of(stepping)}};
    for (const LaunchDiagram& launch : threads.launches) object["launches"].push_back(json_of_launch(launch));
    for (const LineCost& cost : costs.lines) object["lines"].push_back(json_of_cost(cost));
    if (wrong_cells) object["wrong_cells"] = json_of_picture(*wrong_cells);
    return object;
}

Diagram diagram_in(const Json& object) {
    Diagram diagram{{object.at("threads_input"), count_in(object.at("launches_in_all"))},
                    {object.at("costs_input"), object.at("optimised"), count_in(object.at("lines_left_out"))},
                    {object.at("streams_input"), object.at("cut_short"),
                     std::get<Timeline>(picture_in(object.at("timeline")))}};
    for (const Json& launch : object.at("launches")) diagram.threads.launches.push_back(launch_in(launch));
    for (const Json& cost : object.at("lines")) diagram.costs.lines.push_back(cost_in(cost));
    // Earlier releases stored none of these.
    diagram.costs.is_partial = object.value("costs_partial", false);
    diagram.streams.card = object.value("card", "");
    diagram.streams.estimated_ms = object.value("estimated_ms", 0.0);
    if (object.contains("stepping")) diagram.stepping = stepping_in(object.at("stepping"));
    if (object.contains("wrong_cells"))
        diagram.wrong_cells = std::get<CellMap>(picture_in(object.at("wrong_cells")));
    return diagram;
}

}  // namespace warpbook::report
