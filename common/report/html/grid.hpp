// A rectangle of coloured cells, as SVG between the labels of its axes.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace warpbook::report::web {

class Grid {
public:
    struct Axes {
        std::string left{};
        std::string right{};
        std::string top{};
        std::string bottom{};
    };

    // Cells are counted row by row. With `labelled`, they get room for a few digits.
    Grid(std::int64_t cells, std::int64_t columns, bool labelled = false);

    // The row length at which a vector is folded: whole warps.
    static std::int64_t fold(std::int64_t cells);

    std::int64_t rows() const { return rows_; }
    std::int64_t columns() const { return columns_; }
    bool is_wide() const;  // It needs the page's whole width.

    // `look` is a class of the style sheet. Cells come in rising order.
    void paint(std::int64_t cell, const std::string& look);
    void dot(std::int64_t cell);
    void label(std::int64_t cell, const std::string& text);
    void hatch_from(std::int64_t column) { hatched_from_ = column; }

    std::string html(const Axes& axes, const std::string& description,
                     const std::string& attributes = "") const;

private:
    // Neighbours in a row make one stroke.
    struct Path {
        std::string closed{};
        std::int64_t first = 0;
        std::int64_t end = 0;
    };

    void extend(Path& path, std::int64_t cell) const;
    std::string strokes(const Path& path) const;
    std::string last_stroke(const Path& path) const;
    std::string rulings() const;

    std::int64_t columns_;
    std::int64_t rows_;
    std::int64_t hatched_from_;
    double cell_width_;  // Both in pixels, where the window has the room.
    double cell_height_;
    std::map<std::string, Path> paths_;
    Path dots_;
    std::string labels_;
};

}  // namespace warpbook::report::web
