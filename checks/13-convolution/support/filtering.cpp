#include "filtering.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "reference.hpp"
#include "simulator/interface/probe.hpp"
#include "spot_check.hpp"

namespace filtering {
namespace {

using Doubles = std::vector<double>;

Tolerance tolerance_for(const Job& job, const Filter& filter) {
    return roundings(filter.roundings, sum_of_magnitudes(filter.weights) * largest_magnitude(job.in.host()));
}

bool is_unwritten(float value) {
    return std::bit_cast<std::uint32_t>(value) == 0x01010101U * warpbook::simulator::unwritten_byte;
}

// Compares a wrong result with what mistakes would give, loosely, and away from the edges if asked.
struct Likeness {
    const Floats& result;
    Shape shape;
    double slack;

    bool holds(const Doubles& other, int margin = 0, int shift = 0, double scale = 1) const {
        if (shape.width <= 2 * margin || shape.height <= 2 * margin) return false;
        for (int y = margin; y < shape.height - margin; ++y) {
            for (int x = margin; x < shape.width - margin; ++x) {
                const double wanted = other[(y - shift) * shape.width + x - shift];
                if (!(std::abs(result[y * shape.width + x] / scale - wanted) <= slack)) return false;
            }
        }
        return true;
    }
};

std::string diagnosis(const Job& job, const Floats& result, const Doubles& expected, const Filter& filter,
                      const std::vector<Mistake>& mistakes, const Advice& advice) {
    const auto [width, height] = job.shape;
    const int radius = filter.radius;
    const Likeness like{result, job.shape, 1e-3 * largest_magnitude(expected)};
    if (like.holds(expected)) return {};
    if (std::ranges::all_of(result, [](float value) { return value == 0; })) return std::string(advice.zeros);
    if (like.holds(expected, radius))
        return text("Only pixels near the edges are wrong, where the filter reaches outside. ", advice.edges);
    for (const Mistake& mistake : mistakes) {
        const Doubles other =
            reference::convolved<double>(job.in.host(), width, height, mistake.weights, radius, radius);
        if (like.holds(other) || like.holds(other, radius)) return mistake.explanation;
    }
    for (const int shift : {radius, -radius}) {
        if (like.holds(expected, 2 * radius, shift)) {
            return text("The picture is filtered rightly, but has moved ",
                        shift > 0 ? "right and down" : "left and up", " by the filter's radius.");
        }
    }
    const std::size_t middle = height / 2 * width + width / 2;
    const double scale = result[middle] / expected[middle];
    if (result.size() > 1 && (like.holds(expected, 0, 0, scale) || like.holds(expected, radius, 0, scale))) {
        return text("The picture is ", std::round(1000 * scale) / 1000, " times as bright as it should be. ",
                    advice.scale);
    }
    // The same, together with another mistake: then most pixels are far above the largest that is expected.
    const double far_above = 5 * largest_magnitude(expected);
    const auto is_glaring = [&](float value) { return std::abs(value) > far_above && !is_unwritten(value); };
    if (result.size() > 1 && 2 * std::count_if(result.begin(), result.end(), is_glaring) > std::ssize(result))
        return text("The picture is far too bright. ", advice.scale);
    return {};
}

}  // namespace

Floats digits(int count) {
    Floats values = random_values<float>(count, -9, 9);
    for (float& value : values) value = value < 0 ? std::floor(value) : std::floor(value) + 1;
    return values;
}

Filter random_filter(int radius) {
    Filter filter{radius, digits((2 * radius + 1) * (2 * radius + 1))};
    if (radius > 0) {
        filter.weights[1] = 10;
        filter.weights.back() = -10;
    }
    return filter;
}

Cases<Setting> each_setting(std::initializer_list<Setting> settings) {
    Cases<Setting> cases;
    for (const Setting& setting : settings) {
        cases.add(setting, text("width = ", setting.shape.width, ", height = ", setting.shape.height,
                                ", radius = ", setting.radius));
    }
    return cases;
}

std::vector<Mistake> turnings_of(const Filter& filter) {
    const int side = filter.side();
    const auto turned = [&](bool mirror_x, bool mirror_y, bool transpose) {
        Floats weights;
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x) {
                const int column = mirror_x ? side - 1 - x : x;
                const int row = mirror_y ? side - 1 - y : y;
                weights.push_back(filter.weights[transpose ? column * side + row : row * side + column]);
            }
        }
        return weights;
    };
    const char* rule = " weight(dx, dy) goes with the pixel at (x - dx, y - dy).";
    const char* transposed =
        "The filter is transposed. Its weights lie row by row, so dy picks the row and dx the column.";
    return {{text("The filter is flipped: this is a correlation. In a convolution,", rule),
             turned(true, true, false)},
            {text("The filter is flipped from left to right:", rule), turned(true, false, false)},
            {text("The filter is upside down:", rule), turned(false, true, false)},
            {transposed, turned(false, false, true)},
            {transposed, turned(true, true, true)}};
}

void Job::verify(const Filter& filter, const std::vector<Mistake>& mistakes, const Advice& advice) const {
    const Doubles expected = reference::convolved<double>(in.host(), shape.width, shape.height,
                                                          filter.weights, filter.radius, filter.radius);
    const Tolerance tolerance = tolerance_for(*this, filter);
    const Floats result = out.result();
    const std::string explanation = diagnosis(*this, result, expected, filter, mistakes, advice);
    if (!explanation.empty()) expect_close(out, expected, tolerance, {{explanation, result}});
    expect_close(out, expected, tolerance);
}

void Job::verify_suspect_rows(const Filter& filter) const {
    const auto [width, height] = shape;
    const Floats result = out.result();
    const Tolerance tolerance = tolerance_for(*this, filter);
    for (const int y :
         most_suspect_rows(in.host(), result, width, height, filter.weights, filter.radius, 3)) {
        expect_close(text("out[", y, "]"),
                     Floats(result.begin() + y * width, result.begin() + (y + 1) * width),
                     reference::convolved_row<double>(in.host(), width, height, filter.weights, filter.radius,
                                                      filter.radius, y),
                     tolerance);
    }
}

Floats Job::on_cpu(const Filter& filter) const {
    return reference::convolved<float>(in.host(), shape.width, shape.height, filter.weights, filter.radius,
                                       filter.radius);
}

Floats Job::blurred_on_cpu(const Floats& weights) const {
    return reference::blurred(in.host(), shape.width, shape.height, weights);
}

Cost Job::cost(int multiply_adds_per_pixel) const {
    const auto pixels = static_cast<double>(in.size());
    return {.bytes = 2 * sizeof(float) * pixels, .flops = 2 * multiply_adds_per_pixel * pixels};
}

}  // namespace filtering
