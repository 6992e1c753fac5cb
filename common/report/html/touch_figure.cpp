#include "report/html/touch_figure.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/strings.hpp"
#include "base/words.hpp"
#include "report/html/grid.hpp"
#include "report/html/markup.hpp"

namespace warpbook::report::web {
namespace {

using Sides = std::array<unsigned, 3>;

constexpr std::int64_t warp_threads = 32;
constexpr std::int64_t hues = 6;
constexpr std::int64_t most_labelled_columns = 33;
constexpr std::int64_t most_labelled_rows = 37;

// In the order of Verb.
constexpr std::array<const char*, 3> participles{"read", "written", "updated atomically"};

std::array<std::int64_t, 3> coordinates(std::int64_t number, const Sides& sides) {
    return {number % sides[0], number / sides[0] % sides[1], number / sides[0] / sides[1]};
}

// "5", "(3, 4)" or "(3, 4, 1)", as in verdicts.
std::string index_in(std::int64_t number, const Sides& sides) {
    const auto [x, y, z] = coordinates(number, sides);
    if (sides[2] > 1) return markup({"(", x, ", ", y, ", ", z, ")"});
    return sides[1] > 1 ? markup({"(", x, ", ", y, ")"}) : markup({x});
}

std::string sides_attribute(const Sides& sides) {
    return markup({std::int64_t{sides[0]}, " ", std::int64_t{sides[1]}, " ", std::int64_t{sides[2]}});
}

class TouchFigure {
public:
    TouchFigure(const TouchMap& map, const LaunchDiagram& launch)
        : map_(map),
          launch_(launch),
          cells_(std::ssize(map.cells)),
          block_threads_(std::int64_t{launch.block[0]} * launch.block[1] * launch.block[2]),
          is_vector_(map.row_elements == 0),
          is_padded_(map.used_elements < map.row_elements),
          by_warp_(map.shared || launch.grid == Sides{1, 1, 1}),
          noun_(is_padded_ && map.element_bytes == 1 ? "byte" : "element"),
          line_(map.column_major ? "column" : "row"),
          columns_(is_vector_ ? Grid::fold(cells_) : map.columns),
          labelled_(columns_ <= most_labelled_columns && cells_ <= most_labelled_rows * columns_ &&
                    launch.block[2] == 1),
          grid_(cells_, columns_, labelled_) {
        for (std::int64_t cell = 0; cell < cells_; ++cell) paint(cell);
        if (is_padded_)
            grid_.hatch_from(
                std::max<std::int64_t>(map.used_elements - map.first_element % map.row_elements, 0));
    }

    std::string html(const std::string& heading, const std::string& verb, const std::string& names) const {
        const std::string data = markup({" tabindex='0' data-cells='",
                                         packed(map_.cells),
                                         "' data-names='",
                                         names,
                                         "' data-verb='",
                                         verb,
                                         "' data-noun='",
                                         noun_,
                                         "' data-line='",
                                         line_,
                                         "' data-first='",
                                         map_.first_element,
                                         "' data-stride='",
                                         map_.row_elements,
                                         "' data-used='",
                                         map_.used_elements,
                                         "' data-elements='",
                                         map_.elements,
                                         "' data-grid='",
                                         sides_attribute(launch_.grid),
                                         "' data-block='",
                                         sides_attribute(launch_.block),
                                         "'"});
        return markup({"<figure", grid_.is_wide() ? " class='wide'" : "", "><figcaption>", heading,
                       "<p class='shows'>", size(), " ", coverage(verb), neighbours(), "</p></figcaption>",
                       grid_.html(axes(), "Which thread touched which element", data), "<p class='legend'>",
                       legend(), "</p><output></output></figure>"});
    }

private:
    std::int64_t group_of(std::int64_t thread) const {
        return by_warp_ ? thread / warp_threads : thread / block_threads_;
    }

    // Blocks that are neighbours along any axis differ.
    std::string hue_of(std::int64_t group) const {
        const auto [x, y, z] = coordinates(group, launch_.grid);
        return markup({"hue", (by_warp_ ? group : x + (launch_.grid[0] > 1 ? 2 : 1) * y + 3 * z) % hues});
    }

    void paint(std::int64_t cell) {
        const auto [thread, by_several] = map_.cells[cell];
        const std::int64_t element = map_.element_at(cell);
        if (thread < 0) {
            if (element >= map_.elements) return;
            has_untouched_ = has_untouched_ || !map_.is_padding(element);
            return grid_.paint(cell, "untouched");
        }
        const std::int64_t number = thread % block_threads_;
        if (element >= map_.elements) {
            has_strays_ = true;
            grid_.paint(cell, "wrong");
        } else {
            groups_.insert(group_of(thread));
            const bool is_pale = !by_warp_ && number / warp_threads % 2 == 1;
            has_pale_ = has_pale_ || is_pale;
            grid_.paint(cell, hue_of(group_of(thread)) + (is_pale ? " pale" : ""));
        }
        if (by_several) grid_.dot(cell);
        const auto [x, y, z] = coordinates(number, launch_.block);
        if (labelled_) grid_.label(cell, launch_.block[1] > 1 ? markup({x, ",", y}) : markup({x}));
    }

    std::int64_t lines() const { return (map_.elements + map_.row_elements - 1) / map_.row_elements; }
    std::int64_t data_elements() const { return is_vector_ ? map_.elements : lines() * map_.used_elements; }

    std::string size() const {
        std::string text = is_vector_ ? counted(map_.elements, noun_)
                                      : counted(lines(), line_) + " of " + counted(map_.used_elements, noun_);
        if (is_padded_)
            text += markup({", with ", grouped(map_.row_elements - map_.used_elements),
                            " of padding between ", line_, "s"});
        const bool is_whole = map_.first_element == 0 && map_.element_at(cells_ - 1) + 1 >= map_.elements &&
                              (is_vector_ || map_.columns == map_.row_elements);
        return text + (is_whole ? "." : "; only a part is drawn.");
    }

    std::string coverage(const std::string& verb) const {
        const std::string were = map_.touched == 1 ? " was " : " were ";
        std::string text = map_.touched == 0                ? "None was "
                           : map_.touched < data_elements() ? counted(map_.touched, noun_) + were
                           : map_.touched == 1              ? "It was "
                                                            : "All were ";
        if (map_.elements > TouchMap::most_followed)
            text = markup(
                {"Of the first ", grouped(TouchMap::most_followed), ", ", grouped(map_.touched), were});
        text += verb;
        if (map_.touched_by_several > 0) {
            const bool all = map_.touched_by_several == map_.touched + map_.touched_padding;
            text += markup(
                {", ",
                 all ? (map_.touched > 1 ? "each " : "") : grouped(map_.touched_by_several) + " of them ",
                 "by several threads"});
        } else if (map_.touched > 1) {
            text += ", each by one thread";
        }
        text += ".";
        if (map_.touched_padding > 0)
            text += markup({" <strong>The kernel also touched ", counted(map_.touched_padding, noun_),
                            " of padding.</strong>"});
        if (map_.strays > 0) {
            text += markup({" <strong>", launch_.cut_short ? "At least " : "", grouped(map_.strays),
                            map_.strays == 1 ? " access" : " accesses", " fell outside.</strong>"});
        }
        return text;
    }

    std::string place(std::int64_t cell) const {
        const std::int64_t element = map_.element_at(cell);
        if (is_vector_) return noun_ + " " + grouped(element);
        const std::string inner = noun_ == "byte" ? "byte" : map_.column_major ? "row" : "column";
        return markup(
            {line_, " ", element / map_.row_elements, ", ", inner, " ", element % map_.row_elements});
    }

    // Where two neighbouring threads went. Cells know only their first thread, so shared ones would mislead.
    std::string neighbours() const {
        std::int64_t first = -1;
        for (const Touch& touch : map_.cells) {
            if (touch.by_several) return "";
            if (touch.thread >= 0 && (first < 0 || touch.thread < first)) first = touch.thread;
        }
        if (first < 0) return "";
        const auto cell_of = [&](std::int64_t thread) {
            return std::ranges::find(map_.cells, thread, &Touch::thread) - map_.cells.begin();
        };
        const std::int64_t more = std::ranges::count(map_.cells, first, &Touch::thread) - 1;
        const std::string text =
            markup({" Thread ", index_in(first % block_threads_, launch_.block), " of block ",
                    index_in(first / block_threads_, launch_.grid), " has ", place(cell_of(first)),
                    more > 0 ? " and " + grouped(more) + " more of those drawn" : ""});
        const std::int64_t next = first + 1;
        if (next % block_threads_ == 0 || cell_of(next) == cells_) return text + ".";
        return markup({text, "; its neighbour, thread ", index_in(next % block_threads_, launch_.block),
                       more > 0 ? ", starts at " : ", has ", place(cell_of(next)), "."});
    }

    Grid::Axes axes() const {
        const std::int64_t first = map_.first_element;
        if (is_vector_) {
            return {.top = "[" + grouped(first) + "]",
                    .bottom = "[" + grouped(first + (grid_.rows() - 1) * columns_) + "]"};
        }
        const std::int64_t row = first / map_.row_elements;
        const std::int64_t column = first % map_.row_elements;
        const std::string inner = noun_ == "byte" ? "byte " : map_.column_major ? "row " : "column ";
        return {inner + grouped(column), grouped(column + columns_ - 1), line_ + " " + grouped(row),
                grouped(row + grid_.rows() - 1)};
    }

    std::string legend() const {
        std::string text;
        std::set<std::string> named;
        for (const std::int64_t group : groups_) {
            if (!named.insert(hue_of(group)).second) break;
            text += swatch(hue_of(group),
                           by_warp_ ? markup({"warp ", group}) : "block " + index_in(group, launch_.grid));
        }
        if (named.size() < groups_.size()) {
            text += markup({"<span>and ", grouped(std::ssize(groups_) - std::ssize(named)),
                            " more: the colours repeat</span> "});
        }
        if (has_pale_) text += "<span>paler: a block's odd warps</span> ";
        if (map_.touched_by_several > 0)
            text += swatch("dotted", "several threads; the first gives the colour");
        if (has_untouched_) text += swatch("untouched", "not touched");
        if (is_padded_) text += swatch("padding", "padding");
        if (has_strays_) text += swatch("wrong", "past the end");
        if (labelled_) {
            text += markup({"<span class='numbers'>numbers: <code>threadIdx.x</code>",
                            launch_.block[1] > 1 ? ", <code>threadIdx.y</code>" : "", "</span>"});
        }
        return text;
    }

    const TouchMap& map_;
    const LaunchDiagram& launch_;
    std::int64_t cells_;
    std::int64_t block_threads_;
    bool is_vector_;
    bool is_padded_;
    bool by_warp_;  // One block has all the colours to itself.
    std::string noun_;
    std::string line_;
    std::int64_t columns_;
    bool labelled_;
    Grid grid_;
    std::set<std::int64_t> groups_;
    bool has_pale_ = false;
    bool has_untouched_ = false;
    bool has_strays_ = false;
};

}  // namespace

std::string touch_figure(const std::vector<const TouchMap*>& alike, const LaunchDiagram& launch,
                         const Result& result) {
    const TouchMap& first = *alike.front();
    std::vector<std::string> headings;
    std::vector<std::string> names;
    std::string verb = participles.at(static_cast<std::size_t>(first.verb));
    for (const TouchMap* map : alike) {
        headings.push_back(use_of(map->verb, map->buffer, map->lines, result));
        const std::string name = map->buffer.empty() ? "the buffer" : as_text(map->buffer);
        if (std::ranges::count(names, name) == 0) names.push_back(name);
        if (map->verb != first.verb) verb = "touched";
    }
    std::string heading = joined(headings, ". ") + ".";
    if (alike.size() > 1) heading += " One drawing fits them all.";
    if (first.shared)
        heading += " This is shared memory: each block has its own, and this is the first block's.";
    return TouchFigure(first, launch).html(heading, verb, joined(names, ", "));
}

}  // namespace warpbook::report::web
