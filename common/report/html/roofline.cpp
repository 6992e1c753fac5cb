// The profile's kernels under the card's roofs.
#include <algorithm>
#include <cmath>
#include <set>

#include "base/words.hpp"
#include "report/html/markup.hpp"
#include "report/record/quantities.hpp"

namespace warpbook::report::web {
namespace {

constexpr std::size_t most_plotted_kernels = 6;

// Whole powers of ten, laid along a side of the drawing.
struct LogAxis {
    LogAxis(const std::set<double>& values, double from, double to)
        : lowest(static_cast<int>(std::floor(std::log10(*values.begin()) - 0.2))),
          highest(static_cast<int>(std::ceil(std::log10(*values.rbegin()) + 0.2))),
          from(from),
          to(to) {}

    double at(double value) const {
        return from + (to - from) * (std::log10(value) - lowest) / (highest - lowest);
    }
    std::vector<double> ticks() const {
        std::vector<double> all;
        for (int power = lowest; power <= highest; power += 1 + (highest - lowest) / 7)
            all.push_back(std::pow(10.0, power));
        return all;
    }

    int lowest;
    int highest;
    double from;
    double to;
};

struct RooflinePoint {
    const KernelProfile* kernel = nullptr;
    double intensity = 0;  // FLOP a byte.
    double gflops = 0;     // A second.
};

bool is_plottable(double value) {
    return value > 1e-12 && value < 1e18;
}

std::string tick_text(double value) {
    return value >= 1 ? grouped(std::llround(value)) : markup({value});
}

std::string roofline_svg(const std::vector<RooflinePoint>& points, double gigabytes) {
    std::set<double> roofs;
    std::set<double> intensities;
    std::set<double> rates;
    for (const auto& [kernel, intensity, gflops] : points) {
        const double roof = kernel->peak_flops / 1e9;
        roofs.insert(roof);
        intensities.insert({intensity, roof / gigabytes});
        rates.insert({gflops, roof});
    }
    const LogAxis across(intensities, 70, 400);
    const LogAxis up(rates, 200, 10);
    std::string svg = "<svg class='roofline' viewBox='0 0 420 240' role='img' aria-label='Roofline'>";
    for (const double tick : across.ticks()) {
        svg += markup({"<path class='ruling' d='M", across.at(tick), " 10V200'/><text x='", across.at(tick),
                       "' y='214'>", tick_text(tick), "</text>"});
    }
    for (const double tick : up.ticks()) {
        svg += markup({"<path class='ruling' d='M70 ", up.at(tick), "H400'/><text class='left' x='65' y='",
                       up.at(tick) + 3, "'>", tick_text(tick), "</text>"});
    }
    const double start = std::max(std::pow(10.0, across.lowest), std::pow(10.0, up.lowest) / gigabytes);
    for (const double roof : roofs) {
        svg += markup({"<path class='roof' d='M", across.at(start), " ", up.at(start * gigabytes), "L",
                       across.at(roof / gigabytes), " ", up.at(roof), "H400'/>"});
    }
    std::int64_t number = 0;
    for (const RooflinePoint& point : points) {
        const double x = across.at(point.intensity);
        const double y = up.at(point.gflops);
        svg += markup({"<circle class='hue", number++, "' cx='", x, "' cy='", y, "' r='7'/>"});
        svg += markup({"<text class='inside' x='", x, "' y='", y + 3.5, "'>", number, "</text>"});
    }
    return svg +
           "<text x='235' y='232'>FLOP for each byte of DRAM traffic</text>"
           "<text transform='translate(10 105) rotate(-90)'>GFLOP/s</text></svg>";
}

}  // namespace

Section roofline_section(const Result& result) {
    Section section{
        .name = "roofline",
        .title = "Roofline",
        .how_to_read =
            "No kernel can lie above the line. Under its slope, memory sets the limit, and a kernel gets "
            "faster by doing more with each byte. Under its flat part, arithmetic does. Each dot is the "
            "longest launch of a kernel."};
    if (!result.profile || !is_plottable(result.profile->peak_bandwidth)) return section;
    const Profile& profile = *result.profile;
    section.absence = "no kernel both does floating-point work and moves data through DRAM";
    std::vector<RooflinePoint> points;
    std::string legend;
    for (const KernelProfile& kernel : profile.kernels) {
        const RooflinePoint point{&kernel, kernel.flops / kernel.dram_bytes,
                                  kernel.flops / kernel.longest_ms / 1e6};
        if (points.size() == most_plotted_kernels || kernel.dram_bytes < 1 ||
            !is_plottable(point.intensity) || !is_plottable(point.gflops) || !is_plottable(kernel.peak_flops))
            continue;
        legend += swatch(markup({"hue", std::ssize(points)}),
                         markup({std::ssize(points) + 1, ": ", code(kernel.name), ", ",
                                 flop_rate_text(1e9 * point.gflops)}));
        points.push_back(point);
    }
    if (points.empty()) return section;
    const std::int64_t left_out = std::ssize(profile.kernels) - std::ssize(points);
    section.body = markup(
        {"<figure><figcaption><p class='shows'>An estimate for ", as_text(profile.card), ".",
         left_out > 0 ? " Not drawn: " + counted(left_out, "more kernel") +
                            ". A dot needs floating-point work, and data that is not all in the caches."
                      : "",
         "</p></figcaption>", roofline_svg(points, profile.peak_bandwidth / 1e9), "<p class='legend'>",
         legend, "</p></figure>"});
    return section;
}

}  // namespace warpbook::report::web
