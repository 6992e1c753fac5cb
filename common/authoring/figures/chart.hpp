// A sheet of SVG to plot on. It brings its own pale background, so it reads on a dark page as on a light one.
#pragma once

#include <string>
#include <string_view>

namespace warpbook::figures {

struct Point {
    double x = 0;
    double y = 0;
};

// A style is one or more of the classes in chart.cpp.
class Canvas {
public:
    static constexpr double width = 760;

    Canvas(std::string_view title, double height);

    void text(Point at, std::string_view words, std::string_view style = "");
    void line(Point from, Point to, std::string_view style);
    void bar(Point corner, Point size, std::string_view style);
    void dot(Point at, std::string_view style);

    std::string svg() const { return text_ + "</svg>\n"; }

private:
    std::string text_;
};

// A logarithmic scale that spans whole powers of ten.
class LogAxis {
public:
    LogAxis(double least, double most, double first_pixel, double last_pixel);

    double operator()(double value) const;
    double least() const;
    double most() const;

private:
    double first_power_;
    double last_power_;
    double first_pixel_;
    double last_pixel_;
};

// The grid, with a label at each power of ten and a name for each axis.
void draw_grid(Canvas& canvas, const LogAxis& x, std::string_view x_name, const LogAxis& y,
               std::string_view y_name);

}  // namespace warpbook::figures
