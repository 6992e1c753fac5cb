// Threads onto data: a figure for each way in which a launch used its buffers.
#include <algorithm>
#include <array>

#include "base/words.hpp"
#include "report/html/markup.hpp"
#include "report/html/touch_figure.hpp"

namespace warpbook::report::web {
namespace {

// "3 blocks", "16 × 16 threads"
std::string extent_in_words(const std::array<unsigned, 3>& sides, const std::string& noun) {
    if (sides[1] == 1 && sides[2] == 1) return counted(sides[0], noun);
    return markup({grouped(sides[0]), " × ", grouped(sides[1]), sides[2] > 1 ? " × " + grouped(sides[2]) : "",
                   " ", noun, "s"});
}

bool look_alike(const TouchMap& one, const TouchMap& other) {
    const auto looks = [](const TouchMap& map) {
        return std::array<std::int64_t, 11>{
            map.shared,  map.column_major,       map.elements,        map.row_elements, map.used_elements,
            map.touched, map.touched_by_several, map.touched_padding, map.strays,       map.first_element,
            map.columns};
    };
    return looks(one) == looks(other) && one.cells == other.cells;
}

std::string figures_of(const LaunchDiagram& launch, const Result& result) {
    if (launch.maps.empty())
        return "<p class='shows'>Its threads touched no array in global or shared memory.</p>";
    std::vector<std::vector<const TouchMap*>> groups;
    for (const TouchMap& map : launch.maps) {
        std::size_t group = 0;
        while (group < groups.size() && !look_alike(*groups[group].front(), map)) ++group;
        groups.resize(std::max(groups.size(), group + 1));
        groups[group].push_back(&map);
    }
    std::string html = "<div class='figures'>";
    for (const auto& alike : groups) html += touch_figure(alike, launch, result);
    html += "</div>";
    if (launch.maps_left_out > 0)
        html +=
            "<p class='faint'>Not drawn: " + counted(launch.maps_left_out, "more use") + " of arrays.</p>";
    return html;
}

}  // namespace

Section threads_section(const Result& result) {
    Section section{
        .name = "threads",
        .title = "Threads onto data",
        .how_to_read =
            "Each cell is one element of an array, coloured by the block whose thread touched it, or by "
            "the warp where there is just one block. A warp is 32 threads that run together. A vector "
            "runs on from line to line, as text does.",
        .absence = "no kernel of yours ran to its end"};
    if (!result.diagram) return section;
    const Diagram::Threads& threads = result.diagram->threads;
    section.input = threads.input;
    section.comes_first = !result.findings.empty() && result.findings.front().kind() != Kind::rule &&
                          result.findings.front().kind() != Kind::stream_order;
    std::vector<std::string> kernels;
    for (const LaunchDiagram& launch : threads.launches) {
        const bool is_new = std::ranges::count(kernels, launch.kernel) == 0;
        kernels.push_back(launch.kernel);
        section.body += markup(
            {"<details", is_new ? " open" : "", "><summary>",
             threads.launches_in_all > 1
                 ? markup({"Launch ", launch.number, " of ", grouped(threads.launches_in_all), ": "})
                 : "",
             code(launch.kernel), ", with ", extent_in_words(launch.grid, "block"), " of ",
             extent_in_words(launch.block, "thread"), "</summary>",
             launch.cut_short ? "<p>This launch was stopped early, so some threads never had their turn.</p>"
                              : "",
             launch.is_partial ? "<p>Only the start of this launch was followed. Its later blocks may touch "
                                 "what is drawn as untouched here.</p>"
                               : "",
             figures_of(launch, result), "</details>"});
    }
    if (const std::int64_t rest = threads.launches_in_all - std::ssize(threads.launches);
        rest > 0 && !kernels.empty())
        section.body += markup({"<p class='faint'>Not drawn: ", grouped(rest),
                                rest == 1 ? " more launch.</p>" : " more launches.</p>"});
    return section;
}

}  // namespace warpbook::report::web
