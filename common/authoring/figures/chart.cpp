#include "authoring/figures/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/words.hpp"
#include "report/html/html.hpp"

namespace warpbook::figures {
namespace {

constexpr const char* styles = R"(  <style>
    text { font-family: sans-serif; font-size: 13px; fill: #1f2328 }
    .mid { text-anchor: middle } .end { text-anchor: end } .bold { font-weight: bold }
    .code { font-family: monospace; font-size: 12px } .faint { fill: #57606a; font-size: 11px }
    line { stroke-width: 2 } .dashed { stroke-dasharray: 5 4 }
    .grid { stroke: #e1e4e8; stroke-width: 1 } .thin { stroke: #57606a; stroke-width: 1 }
    .blue { fill: #0b62c4; stroke: #0b62c4 } .orange { fill: #b85400; stroke: #b85400 }
    .green { fill: #1a7f37; stroke: #1a7f37 } .purple { fill: #8250df; stroke: #8250df }
    .gray { fill: #6e7781; stroke: #6e7781 } text.blue, text.orange, text.green, text.purple, text.gray { stroke: none }
  </style>
)";

std::string power_of_ten(int power) {
    if (power < 0) return "0." + std::string(-power - 1, '0') + "1";
    return grouped(std::llround(std::pow(10.0, power)));
}

int power_in(double value) {
    return static_cast<int>(std::lround(std::log10(value)));
}

}  // namespace

Canvas::Canvas(std::string_view title, double height)
    : text_(fmt::format(
          R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" role="img">
  <title>{2}</title>
{3}  <rect width="{0:.0f}" height="{1:.0f}" rx="8" fill="#fcfcfd"/>
)",
          width, height, report::escaped(title), styles)) {
    text({20, 28}, title, "bold");
}

void Canvas::text(Point at, std::string_view words, std::string_view style) {
    text_ += fmt::format("  <text x=\"{:.1f}\" y=\"{:.1f}\" class=\"{}\">{}</text>\n", at.x, at.y, style,
                         report::escaped(words));
}

void Canvas::line(Point from, Point to, std::string_view style) {
    text_ += fmt::format("  <line x1=\"{:.1f}\" y1=\"{:.1f}\" x2=\"{:.1f}\" y2=\"{:.1f}\" class=\"{}\"/>\n",
                         from.x, from.y, to.x, to.y, style);
}

void Canvas::bar(Point corner, Point size, std::string_view style) {
    text_ +=
        fmt::format("  <rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" class=\"{}\"/>\n",
                    corner.x, corner.y, size.x, size.y, style);
}

void Canvas::dot(Point at, std::string_view style) {
    text_ +=
        fmt::format("  <circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"3.5\" class=\"{}\"/>\n", at.x, at.y, style);
}

LogAxis::LogAxis(double least, double most, double first_pixel, double last_pixel)
    : first_power_(std::floor(std::log10(least))),
      last_power_(std::max(std::ceil(std::log10(most)), first_power_ + 1)),
      first_pixel_(first_pixel),
      last_pixel_(last_pixel) {}

double LogAxis::operator()(double value) const {
    return first_pixel_ +
           (last_pixel_ - first_pixel_) * (std::log10(value) - first_power_) / (last_power_ - first_power_);
}

double LogAxis::least() const {
    return std::pow(10.0, first_power_);
}

double LogAxis::most() const {
    return std::pow(10.0, last_power_);
}

void draw_grid(Canvas& canvas, const LogAxis& x, std::string_view x_name, const LogAxis& y,
               std::string_view y_name) {
    const Point corner{x(x.least()), y(y.least())};
    const Point opposite{x(x.most()), y(y.most())};
    for (int power = power_in(x.least()); power <= power_in(x.most()); ++power) {
        const double at = x(std::pow(10.0, power));
        canvas.line({at, corner.y}, {at, opposite.y}, "grid");
        canvas.text({at, corner.y + 16}, power_of_ten(power), "faint mid");
    }
    for (int power = power_in(y.least()); power <= power_in(y.most()); ++power) {
        const double at = y(std::pow(10.0, power));
        canvas.line({corner.x, at}, {opposite.x, at}, "grid");
        canvas.text({corner.x - 6, at + 4}, power_of_ten(power), "faint end");
    }
    canvas.text({(corner.x + opposite.x) / 2, corner.y + 36}, x_name, "mid");
    canvas.text({20, opposite.y - 14}, y_name);
}

}  // namespace warpbook::figures
