#include <algorithm>
#include <cfloat>

#include "exercises.hpp"
#include "reductions.hpp"
#include "reference.hpp"

using namespace reductions;

namespace {

// A row's last five rounds must split a warp, and so must storing its result. Beyond those, every warp may
// split once, as it does when its first lane hands on a partial result.
void splits_few_warps(const Observation& run, int rows) {
    if (!run.unoptimised) return;
    const auto warps = static_cast<double>(launched(*run.unoptimised).warps);
    rule::few_divergent_branches(run, 1.25 + 7.0 * rows / std::max(warps, 1.0),
                                 "Let the first threads do the work of each round, so that the other warps "
                                 "skip it as a whole.");
}

std::vector<float> at_least(std::vector<float> values, float floor) {
    for (float& value : values) value = std::max(value, floor);
    return values;
}

}  // namespace

TEST_CASE("finds the largest element of each row") {
    const auto check = [](Shape shape, std::vector<float> values) {
        const auto matrix = input("matrix", shape, std::move(values));
        const auto largest = output<float>("largest", shape.height);
        divergence(matrix.device(), largest.device(), shape.width, shape.height);
        const auto expected = reference::row_maxima(matrix.host(), shape.width);
        expect_equal(largest, expected,
                     {{"The search seems to start from FLT_MIN or numeric_limits<float>::min(), which is the "
                       "smallest float above 0. Start from -INFINITY.",
                       at_least(expected, FLT_MIN), "wrong-result/starting-value"},
                      {"The search seems to start from 0, which is more than any negative number. Start from "
                       "-INFINITY.",
                       at_least(expected, 0), "wrong-result/starting-value"}});
    };
    for (const Shape shape : each_shape({{5, 0}, {1, 1}, {2, 5}, {33, 7}, {255, 4}, {257, 6}, {1100, 9}})) {
        check(shape, distinct_values<float>(shape.width * shape.height));
    }
    for (const Shape shape : each_shape({{40, 2}})) {
        const Case named("all negative");
        check(shape, random_values<float>(shape.width * shape.height, -100, -1));
    }
    // A tree that drops one slot is otherwise right most of the time.
    for (const Shape shape : each_shape({{257, 257}})) {
        const Case named("the largest on the diagonal");
        auto values = distinct_values<float>(shape.width * shape.height);
        for (int row = 0; row < shape.height; ++row) values[row * shape.width + row] = 1000.0f + row;
        check(shape, values);
    }
}

TEST_CASE("keeps the threads at work in as few warps as possible") {
    for (const Shape shape : each_shape({{1024, 32}})) {
        // All equal, so that a comparison of values splits no warp and only the choice of threads counts.
        const auto matrix = input("matrix", shape, std::vector<float>(shape.width * shape.height, 1.0f));
        const auto largest = output<float>("largest", shape.height);
        const auto run =
            observe([&] { divergence(matrix.device(), largest.device(), shape.width, shape.height); });
        rule::written_by_kernel(run, largest);
        rule::work_is_shared(run, matrix, 8 * shape.height);
        uses_own_kernels(run);
        combines_as_a_tree(run);
        splits_few_warps(run, shape.height);
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const Shape shape : huge_shapes({.most = most_elements}, {.most = most_elements})) {
        const auto matrix = huge_input<float>("matrix", shape);
        const auto largest = huge_output<float>("largest", shape.height);
        divergence(matrix.device(), largest.device(), shape.width, shape.height);
    }
}

TEST_CASE("is timed") {
    for (const Shape shape : timed_shape(sizeof(float), {256, 262144})) {
        const auto matrix = input<float>("matrix", shape);
        const auto largest = output<float>("largest", shape.height);
        const Benchmark bench({.bytes = sizeof(float) * (shape.width + 1.0) * shape.height});
        const auto expected = bench.cpu([&] { return reference::row_maxima(matrix.host(), shape.width); });
        const auto answer = [&] { divergence(matrix.device(), largest.device(), shape.width, shape.height); };
        bench.kernel(answer, [&] { expect_equal(largest, expected); });
        bench.with_transfers(answer);
        bench.device_copy();
    }
}
