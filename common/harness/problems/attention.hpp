// The cases for an answer that computes attention on halves, in arrays [heads][length][128].
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <initializer_list>
#include <numeric>

#include "harness/halves.hpp"
#include "harness/harness.hpp"
#include "harness/problems/cublas_product.hpp"

namespace warpbook::harness::attention {

inline constexpr int width = 128;
inline constexpr int all = 1 << 20;

using Floats = std::vector<float>;
using Doubles = std::vector<double>;

// Query i sees the keys from i - before to i + after.
struct Mask {
    std::string name() const {
        return after > 0 ? "no mask" : before < all ? text("window = ", before + 1) : "causal";
    }

    int before = all;
    int after = 0;
};
inline constexpr Mask causal_mask{};
inline constexpr Mask no_mask{all, all};

struct Sizes {
    RowMajor rows() const { return {heads * length, width}; }
    std::int64_t elements() const { return Extent(rows()).elements(); }
    std::string name() const { return text("heads = ", heads, ", length = ", length, ", ", mask.name()); }

    int heads = 1;
    int length = 1;
    Mask mask{};
};

using Answer =
    std::function<void(const __half* q, const __half* k, const __half* v, __half* out, Sizes sizes)>;

// If a query's scores fall along the keys, an online softmax never has to rescale.
enum class Scores : std::uint8_t { falling, rising, random, large, very_negative };

struct Inputs {
    // Each head has `queries` queries, and sizes.length keys.
    Inputs(Sizes sizes, int queries, Scores scores) {
        const bool is_random = scores == Scores::random;
        q = enough_random_values(std::int64_t{sizes.heads} * queries * width, is_random ? -2 : 0.2,
                                 is_random ? 2 : 1);
        k = (is_random ? enough_random_values : random_values<float>)(sizes.elements(), -2, 2);
        // Mostly positive, so that the sums grow, and one that is kept in a half goes wrong.
        v = enough_random_values(sizes.elements(), -0.5, 2);
        if (is_random) return;
        for (std::size_t i = 0; i < k.size(); ++i) {
            const float place =
                static_cast<float>(i / width % sizes.length) / static_cast<float>(sizes.length);
            const float share = static_cast<float>(1 + i % 7) / 8;
            k[i] = scores == Scores::falling  ? share * (1 - 2 * place)
                   : scores == Scores::rising ? share * (4 * place - 2)
                   : scores == Scores::large  ? k[i] + 30
                                              : k[i] - 30;
        }
    }

    Floats q, k, v;
};

// One query's result, and beside it the sums of the magnitudes of its terms.
inline void attend(const float* query, const float* keys, const float* values, int count, double scale,
                   double* result, double* magnitudes) {
    Doubles weights(count);
    for (std::size_t j = 0; j < weights.size(); ++j)
        weights[j] = scale * std::inner_product(query, query + width, keys + j * width, 0.0);
    const double largest = std::ranges::max(weights);
    for (double& weight : weights) weight = std::exp(weight - largest);
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (std::size_t j = 0; j < weights.size(); ++j) {
        const double share = weights[j] / sum;
        for (int d = 0; d < width; ++d) {
            result[d] += share * values[j * width + d];
            magnitudes[d] += share * std::abs(values[j * width + d]);
        }
    }
}

inline const double true_scale = 1 / std::sqrt(width);

struct Expected {
    explicit Expected(std::size_t elements) : out(elements), magnitudes(elements) {}

    // The weights and the result may each be rounded to a half once.
    Tolerance tolerance() const { return roundings(2, magnitudes); }

    Doubles out;
    Doubles magnitudes;
};

inline constexpr std::string_view missing_scale = "The scores were not multiplied by score_scale.";
inline constexpr std::string_view missing_rescale =
    "It was right while the largest score came first. When a larger one comes, both the sum and the result "
    "so "
    "far must be multiplied by exp(old largest - new largest).";

class Problem {
public:
    Problem(Sizes chosen, Scores scores) : Problem(chosen, scores, Inputs(chosen, chosen.length, scores)) {}

    void give_to(const Answer& answer) const {
        answer(q.device(), k.device(), v.device(), out.device(), sizes);
    }

    Expected on_cpu(Mask mask, double scale = true_scale) const {
        Expected expected(q.values.size());
        for (std::size_t row = 0; row < q.values.size() / width; ++row)
            add_row(row, mask, scale, &expected.out[row * width], &expected.magnitudes[row * width]);
        return expected;
    }

    void verify() const {
        const Mask mask = sizes.mask;
        const Expected expected = on_cpu(mask);
        const Tolerance tolerance = expected.tolerance();
        const Floats result = to_floats(out.result());
        const auto is_near = [](double got, double wanted) { return std::abs(got - wanted) <= 0.01; };
        if (std::ranges::equal(result, expected.out, is_near))
            return expect_close(out, expected.out, tolerance);
        const bool are_numbers = std::ranges::all_of(result, [](float got) { return std::isfinite(got); });
        expect_close(
            out, expected.out, tolerance,
            {{missing_scale, on_cpu(mask, 1).out},
             {"There is no mask: every query saw every key.", on_cpu(no_mask).out},
             {"The causal mask was applied, although `causal` is false.",
              mask.after > 0 ? on_cpu(causal_mask).out : Doubles{}},
             {"The mask is off by one: query i also saw key i + 1.",
              on_cpu({mask.before, mask.after + 1}).out},
             {"The mask is off by one: a query did not see its own key.",
              on_cpu({mask.before, mask.after - 1}).out},
             {"The mask is the wrong way round: each query saw the keys after it.", on_cpu({0, all}).out},
             {"The window is one key too long.", on_cpu({mask.before + 1, mask.after}).out},
             {"The window is one key too short.", on_cpu({mask.before - 1, mask.after}).out},
             {"There is no window: each query saw all the keys before it.", on_cpu(causal_mask).out},
             {missing_rescale, scores_ == Scores::rising && are_numbers ? result : Floats{}}});
    }

    // The whole would take the CPU minutes. These rows lie at every place in a tile, and in every head.
    void verify_some_rows() const {
        constexpr std::size_t step = 1021;
        const std::vector<__half> result = out.result();
        std::vector<__half> some;
        Expected expected((result.size() / width + step - 1) / step * width);
        for (std::size_t row = 0; row < result.size() / width; row += step) {
            add_row(row, sizes.mask, true_scale, &expected.out[some.size()],
                    &expected.magnitudes[some.size()]);
            some.insert(some.end(), &result[row * width], &result[row * width] + width);
        }
        expect_close("every 1,021st row of out", some, expected.out, expected.tolerance());
    }

    Sizes sizes;
    HalfInput q, k, v;
    BufferOf<__half> out = output<__half>("out", sizes.rows());

private:
    Problem(Sizes chosen, Scores scores, const Inputs& inputs)
        : sizes(chosen),
          q("q", sizes.rows(), inputs.q),
          k("k", sizes.rows(), inputs.k),
          v("v", sizes.rows(), inputs.v),
          scores_(scores) {}

    void add_row(std::size_t row, Mask mask, double scale, double* result, double* magnitudes) const {
        const int query = static_cast<int>(row % sizes.length);
        const int first = std::max(query - mask.before, 0);
        const int end = std::min(query + mask.after + 1, sizes.length);
        const std::size_t start = (row - query + first) * width;
        if (first < end)
            attend(&q.values[row * width], &k.values[start], &v.values[start], end - first, scale, result,
                   magnitudes);
    }

    Scores scores_;
};

inline Cases<Sizes> each_size(Mask mask, std::initializer_list<Sizes> sizes, Trial trial = Trial::ordinary) {
    Cases<Sizes> cases;
    for (Sizes one : sizes) {
        one.mask = mask;
        cases.add(one, one.name(), trial);
    }
    return cases;
}

inline void attends(const Answer& answer, Mask mask, Scores scores, std::initializer_list<Sizes> all_sizes) {
    constexpr const char* names[] = {"scores that fall along the keys", "scores that rise along the keys", "",
                                     "scores near 200", "scores near -200"};
    for (const Sizes sizes : each_size(mask, all_sizes)) {
        const Case named(names[static_cast<int>(scores)]);
        const Problem problem(sizes, scores);
        problem.give_to(answer);
        problem.verify();
    }
}

// In this order, a missing rescale is the only mistake that is left when the scores rise.
inline void attends_to_every_shape(const Answer& answer, Mask mask) {
    attends(answer, mask, Scores::falling, {{1, 1}, {1, 3}, {2, 19}, {1, 130}});
    attends(answer, mask, Scores::rising, {{1, 3}, {1, 130}});
    attends(answer, mask, Scores::random, {{3, 33}, {2, 64}});
    attends(answer, mask, Scores::large, {{1, 5}});
    attends(answer, mask, Scores::very_negative, {{1, 37}});
}

// Over 2^31 elements.
inline void copes_with_the_largest(const Answer& answer, Mask mask = causal_mask) {
    for (const Sizes sizes : each_size(mask, {{65'535, 260}}, Trial::sampled)) {
        const auto q = huge_buffer<const __half>("q", sizes.rows());
        const auto k = huge_buffer<const __half>("k", sizes.rows());
        const auto v = huge_buffer<const __half>("v", sizes.rows());
        const auto out = huge_output<__half>("out", sizes.rows());
        answer(q.device(), k.device(), v.device(), out.device(), sizes);
    }
}

// On a GPU, beside cuBLAS products with as many operations. Masked scores do not count as work.
inline void is_timed(const Answer& answer, Mask mask) {
    constexpr int side = 4096;
    for (const int heads : timed_length(sizeof(__half) * 4 * side * width, 64, 1, "heads")) {
        const bool is_whole = Benchmark().on_gpu();
        const Sizes sizes{heads, is_whole ? side : 48, mask};
        const Case named(text("length = ", sizes.length, ", ", mask.name()));
        const Problem problem(sizes, Scores::random);
        const double seen = mask.after > 0 ? sizes.length : std::min(mask.before + 1, sizes.length / 2);
        const double flops = 4 * seen * static_cast<double>(sizes.elements());
        const Benchmark bench({.flops = flops});
        bench.kernel([&] { problem.give_to(answer); },
                     [&] { is_whole ? problem.verify_some_rows() : problem.verify(); });
        if (sizes.elements() < std::int64_t{side} * side || mask.before < all) continue;
        const CublasProduct cublas;
        bench.yardstick(CublasProduct::label, [&] {
            for (int product = 0; product < flops / (2.0 * side * side * side); ++product)
                cublas(problem.q.device(), problem.k.device(), problem.out.device(), side, side, side);
        });
    }
}

}  // namespace warpbook::harness::attention
