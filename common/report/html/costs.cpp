// What one warp's request costs, line by line: sectors of global memory, and passes through the banks.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "base/strings.hpp"
#include "base/words.hpp"
#include "report/html/markup.hpp"

namespace warpbook::report::web {
namespace {

using Unit = AccessPattern::Unit;

constexpr std::int64_t sector_size = 32;
constexpr std::int64_t bank_size = 4;
constexpr std::int64_t bank_count = 32;
constexpr std::size_t lane_count = 32;
// Up to this many times the ideal, the excess is that of ragged edges and of rows that start mid-sector.
constexpr double slight_excess = 1.3;

struct Request {
    std::string drawing{};
    std::string sentence{};
};

std::int64_t width_of(const AccessPattern& pattern) {
    return std::clamp<std::int64_t>(pattern.bytes_per_lane, 1, sector_size);
}

// A lane's number, with a plus if others want the very same bytes.
std::string lanes_label(const std::vector<int>& lanes) {
    return std::to_string(lanes.front()) + (lanes.size() > 1 ? "+" : "");
}

Request draw_sector_request(const AccessPattern& pattern) {
    const std::int64_t width = width_of(pattern);
    std::map<std::uint64_t, std::map<std::int64_t, std::vector<int>>> sectors;
    for (const auto& [lane, offset] : pattern.lanes)
        sectors[offset / sector_size][offset % sector_size].push_back(lane);

    std::string drawing = "<div class='sectors'>";
    std::int64_t used = 0;
    std::uint64_t previous = sectors.begin()->first;
    for (const auto& [sector, places] : sectors) {
        drawing += sector > previous + 1 ? "<div class='sector apart'>" : "<div class='sector'>";
        for (const auto& [byte, lanes] : places) {
            drawing += markup({"<i style='grid-column:", byte + 1, "/span ", width, "'>",
                               width >= bank_size ? lanes_label(lanes) : "", "</i>"});
            used += width;
        }
        drawing += "</div>";
        previous = sector;
    }
    const std::int64_t moved = std::ssize(sectors);
    return {drawing + "</div>",
            markup({"The request drawn uses ", counted(used, "byte"), " of the ",
                    grouped(moved * sector_size), " in its ", counted(moved, "sector"), "."})};
}

// Values of 8 bytes are served half a warp at a time, and those of 16 bytes a quarter.
Request draw_bank_request(const AccessPattern& pattern) {
    const std::int64_t words = std::max<std::int64_t>(width_of(pattern) / bank_size, 1);
    const std::int64_t lanes_at_once = bank_count / words;
    std::map<std::int64_t, std::map<std::uint64_t, std::vector<int>>> parts;
    for (const auto& [lane, offset] : pattern.lanes)
        parts[lane / lanes_at_once][offset / bank_size].push_back(lane);

    std::string cells;
    std::int64_t passes = 0;
    std::int64_t longest_queue = 0;
    std::int64_t busiest = 0;
    for (const auto& [part, wanted] : parts) {
        std::array<std::int64_t, bank_count> queues{};
        for (const auto& [word, lanes] : wanted) {
            const auto bank = static_cast<std::int64_t>(word % bank_count);
            const std::int64_t turn = ++queues.at(bank);
            if (turn > longest_queue) busiest = bank;
            longest_queue = std::max(longest_queue, turn);
            cells += markup({"<i", turn > 1 ? " class='late'" : "", " style='grid-area:", passes + turn + 1,
                             "/", bank + 2, "/span 1/span ", words, "'>", lanes_label(lanes), "</i>"});
        }
        passes += *std::max_element(queues.begin(), queues.end());
    }
    std::string axes = "<b style='grid-area:1/1'>bank</b>";
    for (std::int64_t bank = 0; bank < bank_count; ++bank)
        axes += markup({"<b style='grid-area:1/", bank + 2, "'>", bank, "</b>"});
    for (std::int64_t pass = 1; pass <= passes; ++pass)
        axes += markup({"<b class='pass' style='grid-area:", pass + 1, "/1'>pass ", pass, "</b>"});

    std::string sentence = markup({"The request drawn takes ", passes, passes == 1 ? " pass" : " passes"});
    sentence += longest_queue > 1
                    ? markup({": bank ", busiest, " is asked for ", longest_queue, " different words."})
                : passes > 1 ? ", since a pass moves at most 128 bytes."
                             : ".";
    return {markup({"<div class='scrolls' tabindex='0'><div class='banks' style='--passes:", passes, "'>",
                    axes, cells, "</div></div>"}),
            sentence};
}

std::string stride_in_words(const AccessPattern& pattern) {
    std::set<std::int64_t> strides;
    for (std::size_t next = 1; next < pattern.lanes.size(); ++next)
        strides.insert(
            static_cast<std::int64_t>(pattern.lanes[next].offset - pattern.lanes[next - 1].offset));
    std::string few = pattern.lanes.size() < lane_count
                          ? " It has " + std::to_string(pattern.lanes.size()) + " of the warp's 32 lanes."
                          : "";
    if (strides.size() != 1) return few;
    if (*strides.begin() == 0) return few + " Its lanes all want the same value, and share it.";
    const bool starts_inside = pattern.unit == Unit::sector && *strides.begin() == pattern.bytes_per_lane &&
                               pattern.lanes.front().offset % sector_size != 0;
    return markup({few, " Neighbouring lanes are ", counted(std::abs(*strides.begin()), "byte"), " apart",
                   starts_inside ? ", but the first starts inside a sector." : "."});
}

// To a tenth: "4", "4.5".
std::string per_request(std::int64_t total, const LineCost& cost) {
    return markup({std::round(10.0 * total / cost.requests) / 10});
}

// All of a figure but its heading.
std::string cost_body(const LineCost& cost) {
    const bool in_banks = cost.worst.unit == Unit::bank;
    const Request request = in_banks ? draw_bank_request(cost.worst) : draw_sector_request(cost.worst);
    const std::string average = per_request(cost.transactions, cost);
    const std::string ideal = per_request(cost.ideal_transactions, cost);
    const std::string unit = average == "1" ? (in_banks ? " pass" : " sector")
                             : in_banks     ? " passes"
                                            : " sectors";
    const bool is_least = cost.transactions <= cost.ideal_transactions;
    const char* style = is_least                                                       ? "green"
                        : cost.transactions <= slight_excess * cost.ideal_transactions ? "bold"
                                                                                       : "red";
    const std::string judgement = is_least           ? ", the fewest possible"
                                  : average == ideal ? ", close to the fewest possible"
                                                     : ", where " + ideal + " would do";
    return markup({"<p class='shows'><span class='", style, "'>", average, unit, " a request", judgement,
                   "</span> (", cost.requests > 1 ? "the average of " : "", counted(cost.requests, "request"),
                   "). ", request.sentence, stride_in_words(cost.worst), "</p>", request.drawing});
}

// Accesses with the same body share a figure.
struct CostFigure {
    std::string body{};
    std::vector<std::string> uses{};
    std::vector<std::string> lines{};
    bool blamed = false;

    void add(const LineCost& cost, const Result& result) {
        uses.push_back(use_of(cost.verb, cost.worst.buffer, {cost.where}, result));
        blamed = blamed || (is_blamed(cost.where, result) && result.findings.front().kind() == Kind::rule &&
                            cost.transactions > slight_excess * cost.ideal_transactions);
        const auto excerpt = std::ranges::find(result.excerpts, cost.where, &Excerpt::where);
        if (excerpt == result.excerpts.end()) return;
        const std::string line = markup({"<span class='faint'>", std::to_string(cost.where.line),
                                         " | </span>", as_text(trimmed(excerpt->text))});
        if (std::ranges::count(lines, line) == 0) lines.push_back(line);
    }

    std::string html() const {
        return markup({"<figure class='cost", blamed ? " blamed" : "", "'><figcaption>", joined(uses, ". "),
                       uses.size() > 1 ? ". They cost the same." : ".",
                       lines.empty() ? "" : "<pre>" + joined(lines, "\n") + "</pre>", "</figcaption>", body,
                       "</figure>"});
    }
};

Section with_costs(Section section, Unit unit, const Result& result) {
    if (!result.diagram) return section;
    const Diagram::Costs& costs = result.diagram->costs;
    std::multimap<int, const LineCost*> by_line;
    for (const LineCost& cost : costs.lines) {
        if (cost.worst.unit == unit && !cost.worst.lanes.empty() && cost.worst.lanes.size() <= lane_count)
            by_line.emplace(cost.where.line, &cost);
    }
    if (by_line.empty()) return section;
    const auto* blamed = picture_of_mistake<AccessPattern>(result);
    section.comes_first = blamed != nullptr && blamed->unit == unit;
    section.input = costs.input;
    std::vector<CostFigure> figures;
    for (const auto& [line, cost] : by_line) {
        const std::string body = cost_body(*cost);
        const auto same = std::ranges::find(figures, body, &CostFigure::body);
        (same != figures.end() ? *same : figures.emplace_back(CostFigure{body})).add(*cost, result);
    }
    for (const CostFigure& figure : figures) section.body += figure.html();
    section.body += markup(
        {"<p class='faint'>Each drawing is the most wasteful request of its line.",
         " These are the simulator's counts for ",
         costs.optimised           ? "optimised code"
         : result.exercise.empty() ? "unoptimised code"
                                   : "unoptimised code, since the check ended before its optimised run",
         ", and leave caches out.",
         costs.is_partial ? " The run was long, so only its first launches and blocks were counted." : "",
         costs.lines_left_out > 0 ? " Not drawn: " + counted(costs.lines_left_out, "more use") +
                                        " of global or shared memory, with less waste."
                                  : "",
         "</p>"});
    return section;
}

}  // namespace

Section sectors_section(const Result& result) {
    return with_costs(
        {.name = "sectors",
         .title = "Sectors of global memory",
         .how_to_read = "The 32 threads of a warp, its lanes, ask for memory together, in one request. "
                        "Global memory moves whole sectors of 32 bytes: each box is one. Blue bytes are "
                        "used, by the lane with that number (+ if by others too); the rest is moved for "
                        "nothing. Fewer boxes are better. ⋯ skips sectors that are not moved.",
         .absence = "no kernel of yours used global memory"},
        Unit::sector, result);
}

Section banks_section(const Result& result) {
    return with_costs(
        {.name = "banks",
         .title = "Banks of shared memory",
         .how_to_read = "Shared memory has 32 banks, the columns here, and each serves one 4-byte word in a "
                        "pass. A number is the lane that is served (+ if others share its word). Lanes "
                        "that want different words of one bank must queue: that is a bank conflict, and is "
                        "red. Fewer rows are better.",
         .absence = "no kernel of yours used shared memory"},
        Unit::bank, result);
}

}  // namespace warpbook::report::web
