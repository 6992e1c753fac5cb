#include "authoring/figures/plots.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "authoring/figures/accuracy.hpp"
#include "authoring/figures/chart.hpp"
#include "base/strings.hpp"
#include "report/record/quantities.hpp"

namespace warpbook::figures {
namespace {

using report::Resource;
using report::Timing;
using report::Version;

struct Label {
    Point at{};  // Of what it names.
    std::string words{};
    std::string style{};
};

// Writes labels to the right of their points, and moves one down where it would run into another.
void place_labels(Canvas& canvas, std::vector<Label> labels) {
    constexpr double line_height = 14;
    constexpr double letter_width = 7.4;
    constexpr double middle = 300;
    std::ranges::stable_sort(labels, {}, [](const Label& label) { return label.at.y; });
    std::vector<Label> placed;
    for (const Label& label : labels) {
        Point at{label.at.x + 16, label.at.y};
        const auto right_of = [&](Point start, const Label& one) {
            return start.x + letter_width * one.words.size();
        };
        // To the left where the words would cover another's point, and there is room.
        const auto is_covered = [&](const Label& other) {
            return other.at.x > at.x && other.at.x < right_of(at, label) &&
                   std::abs(other.at.y - at.y) < line_height;
        };
        if (label.at.x > middle && std::ranges::any_of(labels, is_covered)) {
            canvas.text({label.at.x - 9, label.at.y + 4}, label.words, label.style + " end");
            continue;
        }
        for (const Label& other : placed) {
            if (at.x < right_of(other.at, other) && other.at.x < right_of(at, label))
                at.y = std::max(at.y, other.at.y + line_height);
        }
        for (const Label& other : labels) {
            if (is_covered(other)) at.x = other.at.x + 16;
        }
        canvas.line({label.at.x + 5, label.at.y}, {at.x - 2, at.y}, "thin");
        canvas.text({at.x, at.y + 4}, label.words, label.style);
        placed.push_back({at, label.words});
    }
}

// Bars for versions that share a yardstick, and last the yardstick's. Returns the y below them.
double draw_rungs(Canvas& canvas, const std::vector<const Version*>& versions, double y) {
    constexpr double left = 190;
    constexpr double longest = 400;
    constexpr double pitch = 26;
    double most = 1;
    for (const Version* version : versions) most = std::max(most, *version->share());
    const auto rung = [&](const std::string& name, const Timing& timing, double share,
                          const std::string& words, bool is_library) {
        canvas.text({left - 10, y + 14}, name, is_library ? "end" : "code end");
        canvas.bar({left, y}, {longest * share / most, 18}, is_library ? "gray" : "blue");
        canvas.text({left + longest * share / most + 8, y + 14}, speed_text(timing, true) + words);
        y += pitch;
    };
    for (const Version* version : versions) {
        const std::string share = report::percent_beside(*version->share(), version->result.speed_target);
        rung(version->name, *version->headline(), *version->share(), ", " + share, false);
    }
    const Timing& library = *versions.back()->yardstick();
    rung(library.label, library, 1, "", true);
    return y;
}

std::string matrix_ladder(const Measurements& data) {
    std::array<std::vector<const Version*>, 2> ladders;
    for (const Version* version : data.solutions_in("12-")) {
        if (version->share()) ladders.at(version->declared == Resource::tensor ? 1 : 0).push_back(version);
    }
    if (ladders[0].empty()) throw NotMeasured("there are no timings of chapter 12");
    const bool has_tensor = !ladders[1].empty();
    const double height = 110 + 26.0 * (ladders[0].size() + (has_tensor ? ladders[1].size() + 2.5 : 0));
    Canvas canvas("The matrix product, step by step, as a share of cuBLAS's speed", height);
    canvas.text({20, 46}, data.run().card.name + "; " + ladders[0][0]->headline()->workload, "faint");
    const double y = draw_rungs(canvas, ladders[0], 64);
    if (has_tensor) {
        canvas.text({20, y + 26}, "On the tensor cores, to a scale of its own", "bold");
        draw_rungs(canvas, ladders[1], y + 39);
    }
    return canvas.svg();
}

std::string roofline(const Measurements& data) {
    const double bandwidth = data.ceiling(Resource::memory) / 1e12;
    std::vector<Label> points;  // In operations a byte, and TFLOP/s.
    Point least{0.1, 0.1};
    Point most{1000, data.ceiling(Resource::tensor) / 1e12};
    for (const Version* version : data.solutions_in("")) {
        const Timing& timing = *version->headline();
        if (timing.bytes <= 0 || timing.flops <= 0 || version->declared == Resource::link) continue;
        const Point point{timing.flops / timing.bytes, rate_on(Resource::fp32, timing) / 1e12};
        points.push_back({point, version->name, version->declared == Resource::tensor ? "purple" : "blue"});
        least = {std::min(least.x, point.x), std::min(least.y, point.y)};
        most = {std::max(most.x, point.x), std::max(most.y, point.y)};
    }
    const LogAxis x(least.x, most.x, 70, 600);
    const LogAxis y(least.y, most.y, 440, 84);
    Canvas canvas("The roofline: memory limits the work on the left, and arithmetic that on the right", 496);
    canvas.text({20, 46}, data.run().card.name, "faint");
    draw_grid(canvas, x, "operations for each byte that must be read or written", y, "TFLOP/s");

    const auto on_slope = [&](double rate) { return Point{x(rate / bandwidth), y(rate)}; };
    const double lowest = std::max(y.least(), x.least() * bandwidth);
    canvas.line(on_slope(lowest), on_slope(data.ceiling(Resource::tensor) / 1e12), "gray");
    const Point halfway = on_slope(data.ceiling(Resource::fp32) / 1e12 / 4);
    canvas.text({halfway.x - 10, halfway.y - 4},
                "memory: " + rate_text(data.ceiling(Resource::memory), Resource::memory), "end");
    for (const Resource resource : {Resource::fp32, Resource::tensor}) {
        const Point ridge = on_slope(data.ceiling(resource) / 1e12);
        canvas.line(ridge, {x(x.most()), ridge.y}, resource == Resource::tensor ? "purple" : "blue");
        canvas.text({ridge.x - 10, ridge.y},
                    title_of(resource) + ": " + rate_text(data.ceiling(resource), resource), "end");
    }
    for (Label& point : points) {
        point.at = {x(point.at.x), y(point.at.y)};
        canvas.dot(point.at, point.style);
        point.style = "code";
    }
    place_labels(canvas, points);
    return canvas.svg();
}

// 65536 for "n = 65,536, steps = 8"; 0 if the workload has no such name.
double length_in(const std::string& workload) {
    if (!workload.starts_with("n = ")) return 0;
    return std::strtod(replaced(workload.substr(4), ",", "").c_str(), nullptr);
}

// The solution's rows, and the starter's own beside them.
Version with_starter(const std::string& name, const Measurements& data) {
    Version version = data.version(name);
    for (const Version* other : data.versions_of(data.book().find_one(name))) {
        for (Timing timing : other->result.timings) {
            if (!is_starter(*other) || timing.role != Timing::Role::kernel) continue;
            timing.label = "the starter";
            version.result.timings.push_back(timing);
        }
    }
    return version;
}

std::string break_even_plot(const Measurements& data) {
    const Version version = with_starter("stay_on_device", data);
    Point least{1e300, 1e300};
    Point most;
    for (const Timing& timing : version.result.timings) {
        if (length_in(timing.workload) <= 0) continue;
        least = {std::min(least.x, length_in(timing.workload)), std::min(least.y, timing.median_ms)};
        most = {std::max(most.x, length_in(timing.workload)), std::max(most.y, timing.median_ms)};
    }
    if (most.x <= least.x) throw NotMeasured("stay_on_device was not timed at several sizes");
    const LogAxis x(least.x, most.x, 70, 560);
    const LogAxis y(least.y, most.y, 380, 84);
    Canvas canvas("Where the GPU starts to pay: lower is quicker", 436);
    canvas.text({20, 46}, data.run().card.name + "; " + version.name, "faint");
    draw_grid(canvas, x, "elements", y, "milliseconds");
    if (const std::string workload = break_even(version); length_in(workload) > 0) {
        const double at = x(length_in(workload));
        canvas.line({at, y(y.least())}, {at, y(y.most())}, "thin dashed");
        canvas.text({at, y(y.most()) - 6}, "the GPU wins from " + workload, "faint mid");
    }

    constexpr std::array colours{"orange", "blue", "green", "purple", "gray"};
    std::vector<Label> ends;
    for (const std::string& label : labels_of(version)) {
        const char* colour = colours.at(ends.size() % colours.size());
        std::optional<Point> last;
        for (const Timing& timing : version.result.timings) {
            if (timing.label != label || length_in(timing.workload) <= 0) continue;
            const Point point{x(length_in(timing.workload)), y(timing.median_ms)};
            if (last) canvas.line(*last, point, colour);
            canvas.dot(point, colour);
            last = point;
        }
        if (last) ends.push_back({*last, label, colour});
    }
    place_labels(canvas, ends);
    return canvas.svg();
}

Plot plot_of(const std::string& name, std::string (*draw)(const Measurements&), const Measurements& data) {
    try {
        return {name, draw(data)};
    } catch (const NotMeasured& why) {
        return {name, Canvas(not_yet_measured, 48).svg(), why.what()};
    }
}

}  // namespace

std::vector<Plot> draw_plots(const Measurements& data) {
    return {plot_of("matrix-ladder", matrix_ladder, data), plot_of("roofline", roofline, data),
            plot_of("break-even", break_even_plot, data),
            plot_of(
                "estimates",
                [](const Measurements& all) { return accuracy_plot(read_accuracy(all.book().root)); }, data)};
}

}  // namespace warpbook::figures
