// Which cells of the result are wrong.
#include <algorithm>
#include <array>

#include "base/words.hpp"
#include "report/html/grid.hpp"
#include "report/html/markup.hpp"

namespace warpbook::report::web {
namespace {

// In the order of CellMap::Cell.
constexpr std::array<const char*, 3> cell_looks{"right", "wrong", "unwritten"};
constexpr std::size_t most_result_cells = 160 * 160;

std::string place_of_cell(const CellMap& map, std::int64_t cell, std::int64_t columns) {
    if (map.rows <= 1) return "element " + grouped(cell * map.columns_per_cell);
    return markup({"row ", grouped(cell / columns * map.rows_per_cell), ", column ",
                   grouped(cell % columns * map.columns_per_cell)});
}

}  // namespace

Section wrong_cells_section(const Result& result) {
    Section section{.name = "cells", .title = "Wrong cells", .comes_first = true};
    const bool has_finer = !result.findings.empty() && result.diagram && result.diagram->wrong_cells;
    const CellMap* map = has_finer ? &*result.diagram->wrong_cells : picture_of_mistake<CellMap>(result);
    if (map == nullptr) return section;
    std::vector<CellMap::Cell> cells;
    for (const auto& row : map->cells) cells.insert(cells.end(), row.begin(), row.end());
    if (cells.empty() || map->cells.front().empty() || cells.size() > most_result_cells) return section;

    const bool is_vector = map->rows <= 1;
    const std::int64_t columns = is_vector ? Grid::fold(std::ssize(cells)) : std::ssize(map->cells.front());
    Grid grid(std::ssize(cells), columns);
    std::array<std::int64_t, 3> counts{};
    std::int64_t first_bad = -1;
    for (std::int64_t cell = 0; cell < std::ssize(cells); ++cell) {
        const auto state = static_cast<std::size_t>(cells[cell]);
        grid.paint(cell, cell_looks.at(state));
        ++counts.at(state);
        if (first_bad < 0 && cells[cell] != CellMap::Cell::right) first_bad = cell;
    }

    const bool is_scaled = map->rows_per_cell > 1 || map->columns_per_cell > 1;
    const std::array meanings{"right", "wrong", map->had_values ? "left unchanged" : "never written"};
    std::string legend;
    std::string tally;
    for (std::size_t state = 0; state < counts.size(); ++state) {
        if (counts[state] == 0) continue;
        legend += swatch(cell_looks[state], meanings[state]);
        tally += markup({tally.empty() ? "" : ", ", grouped(counts[state]), " ", meanings[state]});
    }
    std::string shows = markup({is_scaled ? "Cells: " : "Elements: ", tally, "."});
    if (first_bad >= 0 && counts[0] > 0) {
        shows += markup({" The first that is not right ", is_scaled ? "starts" : "is", " at ",
                         place_of_cell(*map, first_bad, columns), "."});
    }
    const std::string scale =
        is_vector ? counted(map->columns_per_cell, "element")
                  : counted(map->rows_per_cell, "row") + " of " + counted(map->columns_per_cell, "column");
    section.input = result.findings.front().input;
    section.how_to_read =
        markup({"Your result, compared with the right one. ",
                is_scaled ? "Each cell stands for " + scale + ", and shows the worst of them"
                          : "Each cell is one element",
                is_vector && grid.rows() > 1 ? ". The cells run on from line to line, as text does" : "",
                ". The shape is the clue: a bad edge suggests a bound or the size of the grid, and stripes "
                "suggest an "
                "index."});
    const Grid::Axes axes =
        is_vector
            ? Grid::Axes{.top = "[0]",
                         .bottom = "[" + grouped((grid.rows() - 1) * columns * map->columns_per_cell) + "]"}
            : Grid::Axes{"column 0", grouped(map->columns - 1), "row 0", grouped(map->rows - 1)};
    const std::string size = is_vector ? counted(map->columns, "element")
                                       : counted(map->rows, "row") + " of " + counted(map->columns, "column");
    section.body =
        markup({"<figure><figcaption><b>", code(map->buffer), "</b> has ", size, ".<p class='shows'>", shows,
                "</p></figcaption>", grid.html(axes, shows), "<p class='legend'>", legend, "</p></figure>"});
    return section;
}

}  // namespace warpbook::report::web
