#include <algorithm>
#include <cmath>

#include "harness/buffers/numbers.hpp"
#include "harness/compare/explanation.hpp"
#include "harness/compare/naming.hpp"
#include "harness/text.hpp"

namespace warpbook::harness {
namespace {

using Guess = std::optional<Explanation>;

// Whether each element is the expected one that `source` names for it. An element whose source lies outside
// the result says nothing. Two must bear the guess out, since one can do so by chance.
template <typename Source>
bool is_rearranged(const Comparison& comparison, const Source& source) {
    const auto size = static_cast<std::int64_t>(comparison.got.size);
    std::int64_t explained = 0;
    for (std::int64_t index = 0; index < size; ++index) {
        const std::int64_t from = source(index);
        if (from < 0 || from >= size) continue;
        if (!comparison.matches(index, comparison.expected, from)) return false;
        if (!comparison.matches(index, comparison.expected, index)) ++explained;
    }
    return explained >= 2;
}

Guess transposed(const Mismatch& mismatch) {
    const Comparison& comparison = mismatch.comparison;
    if (comparison.extent.dimensions != 2) return std::nullopt;
    const auto is_transposed = [&](std::int64_t width, std::int64_t height) {
        return is_rearranged(comparison,
                             [&](std::int64_t index) { return index % width * height + index / width; });
    };
    const Extent& extent = comparison.extent;
    if (!is_transposed(extent.width, extent.height) && !is_transposed(extent.height, extent.width))
        return std::nullopt;
    return Explanation{
        {"wrong-result/transposed", "The result is transposed"},
        "The right values are there, but with rows and columns swapped. Look at which coordinate "
        "your index multiplies, and by which side."};
}

Guess shifted(const Mismatch& mismatch) {
    const Comparison& comparison = mismatch.comparison;
    for (const std::int64_t distance : {std::int64_t{1}, comparison.extent.width}) {
        for (const int sign : {1, -1}) {
            if (!is_rearranged(comparison, [&](std::int64_t index) { return index + sign * distance; }))
                continue;
            const char* unit = distance == 1 ? "element" : line_noun(comparison.extent);
            return Explanation{{"wrong-result/shifted-by-one", "The result is shifted by one"},
                               text("Each ", unit, " holds what belongs in the ", unit,
                                    sign > 0 ? " after" : " before", " it: an index is off by one.")};
        }
    }
    return std::nullopt;
}

Guess sheared(const Mismatch& mismatch) {
    const Comparison& comparison = mismatch.comparison;
    const std::int64_t width = comparison.extent.width;
    if (comparison.extent.rows() < 2) return std::nullopt;
    const auto allocates_padding = [](const simulator::CallCount& call) {
        return call.function == "cudaMallocPitch" || call.function == "cudaMalloc3D";
    };
    const char* line = line_noun(comparison.extent);
    std::string advice = text("look at what your index multiplies the ", line, " by.");
    if (comparison.extent.leading > 0) {
        advice = "check that each matrix goes with its own leading dimension.";
    } else if (mismatch.activity && std::ranges::any_of(mismatch.activity->calls, allocates_padding)) {
        advice = "look for an index or a copy that does not use the pitch.";
    }
    const auto explanation = [&](const char* access, std::int64_t stride) {
        return Explanation{
            {"wrong-result/wrong-row-length", "The result is sheared"},
            text("Each ", line, " is further out of place than the one before, as if ", line, "s were ",
                 access, " ", stride, " elements apart. A ", line, " has ", width, ": ", advice)};
    };
    const std::int64_t farthest = std::min(comparison.extent.elements() - 1, 2 * width + 1024);
    for (std::int64_t stride = 1; stride <= farthest; ++stride) {
        if (stride == width) continue;
        const auto read_from = [&](std::int64_t index) { return index / width * stride + index % width; };
        if (comparison.matches(width, comparison.expected, stride) && is_rearranged(comparison, read_from)) {
            return explanation("read", stride);
        }
        // Rows that are written too close together overlap, and either may have come last.
        const auto written_from = [&](std::int64_t index) -> std::int64_t {
            const std::int64_t column = index % stride;
            return column >= width || column < width - stride ? -1 : index / stride * width + column;
        };
        const std::int64_t sample = std::max(stride, width);
        if (written_from(sample) >= 0 && written_from(sample) < comparison.extent.elements() &&
            comparison.matches(sample, comparison.expected, written_from(sample)) &&
            is_rearranged(comparison, written_from)) {
            return explanation("written", stride);
        }
    }
    return std::nullopt;
}

// Whether `holds(got, expected, index)` for every number.
template <typename Predicate>
bool for_every_number(const Comparison& comparison, const Predicate& holds) {
    for (std::size_t index = 0; index < comparison.got.numbers(); ++index) {
        if (!holds(number_at(comparison.got, index), number_at(comparison.expected, index), index))
            return false;
    }
    return true;
}

Guess not_a_number(const Mismatch& mismatch) {
    if (for_every_number(mismatch.comparison,
                         [](double got, double, std::size_t) { return !std::isnan(got); })) {
        return std::nullopt;
    }
    return Explanation{
        {"wrong-result/not-a-number", "The result is not a number"},
        "NaN comes from arithmetic that has no answer, such as 0 / 0 or the square root of a negative "
        "number, and it spreads to every value that is computed from it."};
}

Guess counts_lost(const Mismatch& mismatch) {
    const Comparison& comparison = mismatch.comparison;
    const ElementType type = comparison.got.type;
    if (type.number == ElementType::Number::real || type.number_bytes < 4) return std::nullopt;
    double counted = 0;
    double wanted = 0;
    const bool all_too_low = for_every_number(comparison, [&](double got, double expected, std::size_t) {
        counted += got;
        wanted += expected;
        return got >= 0 && got <= expected && (got > 0 || expected == 0);
    });
    // Where the simulator has watched, it has ruled a race out.
    if (!all_too_low || counted == wanted || (mismatch.activity && comparison.got.size == 1))
        return std::nullopt;
    return Explanation{
        {"wrong-result/too-low", "Too low"},
        text("Nothing is too high, and ", static_cast<std::int64_t>(wanted - counted), " of a total of ",
             static_cast<std::int64_t>(wanted), " went missing. If these are counts, some were lost: ",
             mismatch.activity ? "elements were skipped, or one count overwrote another."
                               : "when two threads add to one place without an atomic, one addition "
                                 "overwrites the other.")};
}

Guess added_too_often(const Mismatch& mismatch) {
    const Comparison& comparison = mismatch.comparison;
    // Small whole numbers divide each other by chance.
    if (comparison.got.type.number != ElementType::Number::real || comparison.got.numbers() == 0)
        return std::nullopt;
    const double times = number_at(comparison.got, 0) / number_at(comparison.expected, 0);
    const auto is_multiple = [&](double got, double expected, std::size_t) {
        return got == times * expected;
    };
    constexpr double most_times = 1 << 20;
    if (times < 2 || times > most_times || times != std::floor(times) ||
        !for_every_number(comparison, is_multiple))
        return std::nullopt;
    return Explanation{{"wrong-result/wrong-values", "Wrong result"},
                       text("The result is exactly ", static_cast<std::int64_t>(times),
                            " times what it should be. Is a step that should happen once "
                            "done several times, or by several threads?")};
}

Guess nearly_right(const Mismatch& mismatch) {
    const Comparison& comparison = mismatch.comparison;
    if (comparison.got.type.number != ElementType::Number::real) {
        const auto is_near = [](double got, double expected, std::size_t) {
            return std::abs(got - expected) <= 1;
        };
        // Among a few numbers, or small ones, being off by one says nothing.
        if (comparison.got.type.number == ElementType::Number::opaque || mismatch.counts.wrong < 8 ||
            largest_magnitude(comparison.expected) < 4 || !for_every_number(comparison, is_near)) {
            return std::nullopt;
        }
        return Explanation{
            {"wrong-result/rounding", "Nearly right"},
            "No value is off by more than 1. If you convert a fraction to an integer, look at the "
            "rounding: a cast cuts the fraction off."};
    }
    const std::size_t bytes = comparison.got.type.number_bytes;
    const bool has_halves = bytes == 2 || comparison.is_from_halves;
    const double near = largest_magnitude(comparison.expected) * (has_halves   ? 1e-2
                                                                  : bytes == 4 ? 1e-4
                                                                               : 1e-6);
    double worst = 0;
    const bool all_near = for_every_number(comparison, [&](double got, double expected, std::size_t index) {
        const double allowed = comparison.allowed_error(index);
        if (allowed > 0) worst = std::max(worst, std::abs(got - expected) / allowed);
        return std::abs(got - expected) <= near;
    });
    if (!all_near) return std::nullopt;
    if (has_halves) {
        return Explanation{
            {"wrong-result/rounding", "Nearly right"},
            "Only the first few digits are right. A half has no more than three, so keep every "
            "product and sum in a float. If they are, look for a small term that is missing."};
    }
    return Explanation{
        {"wrong-result/rounding", "Nearly right"},
        text(
            "Only the last digits differ",
            worst > 0 ? text(", by up to ", std::ceil(worst * 10) / 10, " times what rounding explains") : "",
            ". Look for a constant with too few digits, a step in lower precision, or a small term "
            "that is missing.")};
}

}  // namespace

std::optional<Explanation> explain_pattern(const Mismatch& mismatch) {
    for (const auto guess :
         {not_a_number, transposed, shifted, sheared, added_too_often, nearly_right, counts_lost}) {
        if (auto explanation = guess(mismatch)) return explanation;
    }
    return std::nullopt;
}

}  // namespace warpbook::harness
