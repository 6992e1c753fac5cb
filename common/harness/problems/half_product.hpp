// The cases for an answer that computes C = A·Bᵀ, all in halves, where n and k are multiples of 8.
#pragma once

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <numeric>

#include "harness/halves.hpp"
#include "harness/harness.hpp"
#include "harness/problems/cublas_product.hpp"

namespace warpbook::harness::half_product {

using Answer = void (*)(const __half* a, const __half* b, __half* c, int m, int n, int k);
using Floats = std::vector<float>;

struct Sizes {
    double multiply_adds() const { return 1.0 * m * n * k; }
    std::string name() const { return text("m = ", m, ", n = ", n, ", k = ", k); }

    int m = 0;
    int n = 0;
    int k = 0;
};

inline Cases<Sizes> each_product(std::initializer_list<Sizes> all, Trial trial = Trial::ordinary) {
    Cases<Sizes> cases;
    for (const Sizes sizes : all) cases.add(sizes, sizes.name(), trial);
    return cases;
}

// From -3 to 3, without 0. Their sums are exact, and easy to read.
inline Floats whole_numbers(std::int64_t count) {
    Floats values = random_values<float>(count, -2.99, 2.99);
    for (float& value : values) value = value < 0 ? std::floor(value) : std::floor(value) + 1;
    return values;
}

// Their sums grow, so that one which is kept in a half goes wrong.
inline Floats positive_fractions(std::int64_t count) {
    return random_values<float>(count, 0, 1);
}

inline Floats fractions(std::int64_t count) {
    return enough_random_values(count, -1, 1);
}

struct Problem : Sizes {
    Problem(Sizes sizes, Floats (*draw)(std::int64_t))
        : Sizes(sizes),
          a("a", RowMajor{m, k}, draw(std::int64_t{m} * k)),
          b("b", RowMajor{n, k}, draw(std::int64_t{n} * k)) {}

    void give_to(Answer answer) const { answer(a.device(), b.device(), c.device(), m, n, k); }

    // With only terms `first` to `end` - 1 of each sum.
    std::vector<double> on_cpu(int first, int end) const {
        std::vector<double> sums(static_cast<std::size_t>(m) * n);
        for (std::size_t i = 0; i < sums.size(); ++i) {
            const float* row = a.values.data() + i / n * k;
            sums[i] = std::inner_product(row + first, row + end, b.values.data() + i % n * k + first, 0.0);
        }
        return sums;
    }

    // The tensor cores cut digits off as they add.
    Tolerance tolerance(int steps) const { return {.steps = steps, .absolute = k * 1e-6}; }

    void verify_closely() const { expect_close(c, on_cpu(0, k), tolerance(1)); }

    void verify_exactly() const {
        const std::vector<double> expected = on_cpu(0, k);
        const Floats result = to_floats(c.result());
        if (!std::ranges::equal(result, expected)) {
            if (const std::string cause = diagnosis(result, expected); !cause.empty())
                expect_equal(c, expected, {{cause, result}});
        }
        expect_equal(c, expected);
    }

    HalfInput a;
    HalfInput b;
    BufferOf<__half> c = output<__half>("c", RowMajor{m, n});

private:
    std::string diagnosis(const Floats& result, std::vector<double> expected) const {
        std::vector<double> got(result.begin(), result.end());
        if (std::ranges::any_of(got, [](double value) { return std::isnan(value); })) return "";
        for (int cut = 16; cut < k; cut += 16) {
            if (got == on_cpu(0, cut))
                return text("Each sum has only the first ", cut, " of its ", k, " terms.");
            if (got == on_cpu(cut, k))
                return text("Each sum lacks the first ", cut, " of its ", k, " terms.");
        }
        std::ranges::sort(got);
        std::ranges::sort(expected);
        if (got != expected) return "";
        return "Every sum is right, but some are in the wrong place. In a piece of 16 × 8, a lane has row "
               "lane "
               "/ 4 in its first two sums and the row 8 below that in the other two, from column lane % 4 * "
               "2.";
    }
};

inline void multiplies(Answer answer, std::initializer_list<Sizes> all) {
    for (const Sizes sizes : each_product(all)) {
        const Problem problem(sizes, whole_numbers);
        problem.give_to(answer);
        problem.verify_exactly();
    }
}

// One piece, then several, thin, and ragged on each side of a tile.
inline void multiplies_every_shape(Answer answer) {
    multiplies(
        answer,
        {{16, 8, 16}, {32, 32, 64}, {1, 8, 8}, {3, 24, 136}, {137, 16, 24}, {9, 264, 72}, {261, 136, 8}});
}

inline void copes_with_the_largest(Answer answer) {
    for (const Sizes sizes :
         each_product({{longest_side, 8, 8}, {8, longest_side, 8}, {32'768, 32'768, 8}}, Trial::sampled)) {
        const auto a = huge_buffer<const __half>("a", RowMajor{sizes.m, sizes.k});
        const auto b = huge_buffer<const __half>("b", RowMajor{sizes.n, sizes.k});
        const auto c = huge_output<__half>("c", RowMajor{sizes.m, sizes.n});
        answer(a.device(), b.device(), c.device(), sizes.m, sizes.n, sizes.k);
    }
}

// Demands sums in float, made by the tensor cores in the answer's own kernels, and then applies `rules`.
template <typename Rules>
void follows_rules(Answer answer, Sizes counted, const Rules& rules) {
    for (const Sizes sizes : each_product({counted})) {
        const Problem problem(sizes, positive_fractions);
        const Observation run = observe([&] { problem.give_to(answer); });
        problem.verify_closely();
        rule::never_calls(run, "cublas", "Here cuBLAS is what you are measured against.");
        rule::written_by_kernel(run, problem.c);
        rule::uses_tensor_cores(run, sizes.multiply_adds());
        rules(run);
        show_counters(run);
    }
}

// On a GPU, beside cuBLAS, whose result is also the reference: the CPU would take minutes.
inline void is_timed(Answer answer, std::initializer_list<Sizes> all, bool is_sustained = false) {
    for (const Sizes wanted : all) {
        // In the simulator it is a small product instead, which is run twice.
        for (const int m : timed_length(sizeof(__half) * 2 * (wanted.n + wanted.k), wanted.m, 128, "m")) {
            const bool is_whole = Benchmark().on_gpu();
            const Sizes sizes = is_whole ? Sizes{m, wanted.n, wanted.k} : Sizes{m, 128, 128};
            const Case named(text("n = ", sizes.n, ", k = ", sizes.k));
            const Problem problem(sizes, fractions);
            const Benchmark bench({.flops = 2 * sizes.multiply_adds(), .is_sustained = is_sustained});
            if (!is_whole) {
                bench.kernel([&] { problem.give_to(answer); }, [&] { problem.verify_closely(); });
                continue;
            }
            const CublasProduct cublas;
            const auto other = workspace<__half>("cuBLAS's result", RowMajor{m, sizes.n});
            const auto by_cublas = [&] {
                cublas(problem.a.device(), problem.b.device(), other.device(), m, sizes.n, sizes.k);
            };
            bench.kernel([&] { problem.give_to(answer); },
                         [&] {
                             by_cublas();
                             expect_close(problem.c, other.result(), problem.tolerance(2));
                         });
            bench.yardstick(CublasProduct::label, by_cublas);
        }
        if (!Benchmark().on_gpu() || Benchmark::only_estimates()) return;
    }
}

}  // namespace warpbook::harness::half_product
