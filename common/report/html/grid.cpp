#include "report/html/grid.hpp"

#include <algorithm>

#include "report/html/markup.hpp"

namespace warpbook::report::web {
namespace {

// In pixels.
constexpr double half_width = 440;
constexpr double full_width = 960;
constexpr double usual_height = 400;
constexpr double largest_cell = 30;
constexpr double labelled_height = 16;
constexpr double smallest_cell = 4;
constexpr double smallest_ruled_cell = 6;

}  // namespace

Grid::Grid(std::int64_t cells, std::int64_t columns, bool labelled)
    : columns_(columns), rows_((cells + columns - 1) / columns), hatched_from_(columns) {
    const double room = labelled || half_width / columns_ < smallest_ruled_cell ? full_width : half_width;
    cell_width_ = std::min(largest_cell, room / columns_);
    const double fitting_height = std::min(std::max(cell_width_, 2 * smallest_cell), usual_height / rows_);
    cell_height_ = labelled ? std::max(labelled_height, std::min(fitting_height, 24.0))
                            : std::max(fitting_height, std::min(smallest_cell, 2 * usual_height / rows_));
    if (!labelled) cell_width_ = std::min(cell_width_, std::max(cell_height_, smallest_cell));
}

std::int64_t Grid::fold(std::int64_t cells) {
    return std::min<std::int64_t>(cells, cells <= 1280 ? 32 : cells <= 4096 ? 64 : 128);
}

bool Grid::is_wide() const {
    return columns_ * cell_width_ > half_width + 1;
}

void Grid::paint(std::int64_t cell, const std::string& look) {
    extend(paths_[look], cell);
}

void Grid::dot(std::int64_t cell) {
    extend(dots_, cell);
}

void Grid::label(std::int64_t cell, const std::string& text) {
    labels_ += markup({"<text x='", (cell % columns_ + 0.5) * cell_width_, "' y='",
                       (cell / columns_ + 0.5) * cell_height_ + 3.5,  // NOLINT(bugprone-integer-division)
                       "'>", text, "</text>"});
}

void Grid::extend(Path& path, std::int64_t cell) const {
    if (cell != path.end || cell % columns_ == 0) {
        path.closed += last_stroke(path);
        path.first = cell;
    }
    path.end = cell + 1;
}

std::string Grid::last_stroke(const Path& path) const {
    if (path.end == path.first) return "";
    return markup({"M", path.first % columns_, " ", path.first / columns_, "h", path.end - path.first});
}

std::string Grid::strokes(const Path& path) const {
    return path.closed + last_stroke(path);
}

std::string Grid::rulings() const {
    if (std::min(cell_width_, cell_height_) < smallest_ruled_cell) return "";
    std::string lines;
    for (std::int64_t column = 1; column < columns_; ++column) lines += markup({"M", column, " -.5v", rows_});
    for (std::int64_t row = 1; row < rows_; ++row) lines += markup({"M0 ", row - 0.5, "h", columns_});
    return "<path class='rulings' d='" + lines + "'/>";
}

std::string Grid::html(const Axes& axes, const std::string& description,
                       const std::string& attributes) const {
    const double width = columns_ * cell_width_;
    std::string drawing = markup(
        {"<svg role='img' aria-label='", description, "' viewBox='0 0 ", width, " ", rows_ * cell_height_,
         "' preserveAspectRatio='none' style='min-height:", std::min(rows_ * cell_height_, rows_ * 3.0),
         "px' data-rows='", rows_, "' data-columns='", columns_, "'", attributes, "><g transform='scale(",
         cell_width_, " ", cell_height_, ") translate(0 .5)'>"});
    for (const auto& [look, path] : paths_)
        drawing += markup({"<path class='", look, "' d='", strokes(path), "'/>"});
    if (dots_.end > 0) {
        drawing +=
            markup({"<path class='dots", labels_.empty() ? "" : " aside", "' d='", strokes(dots_), "'/>"});
    }
    drawing += rulings() + "<path class='kin'/><path class='chosen'/></g>" + labels_ + "</svg>";
    if (hatched_from_ < columns_)
        drawing += markup({"<i class='padding' style='left:", 100.0 * hatched_from_ / columns_, "%'></i>"});

    const bool has_room_across = width >= 140;
    const bool has_room_down = rows_ > 1 && rows_ * cell_height_ >= 32;
    return markup({"<div class='grid' style='--width:", width, "px'><div class='across'><span>", axes.left,
                   "</span><span>", has_room_across ? axes.right : "",
                   "</span></div><div class='down'><span>", axes.top, "</span><span>",
                   has_room_down ? axes.bottom : "", "</span></div><div class='cells'>", drawing,
                   "</div></div>"});
}

}  // namespace warpbook::report::web
