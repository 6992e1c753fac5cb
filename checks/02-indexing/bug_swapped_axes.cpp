// bug_swapped_axes turns images upside down, whether square, wide or tall.
#include "exercises.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

TEST_CASE("flips square, wide and tall images") {
    for (const Shape shape : each_shape({{32, 32}, {64, 32}, {32, 96}})) {
        const auto image = input<float>("image", shape);
        const auto flipped = output<float>("flipped", shape);
        bug_swapped_axes(image.device(), flipped.device(), shape.width, shape.height);
        expect_equal(flipped, reference::upside_down(image.host(), shape.width, shape.height));
    }
}

TEST_CASE("shares the work among a kernel's threads") {
    for (const Shape shape : each_shape({{96, 64}})) {
        const auto image = input<float>("image", shape);
        const auto flipped = output<float>("flipped", shape);
        const auto run =
            observe([&] { bug_swapped_axes(image.device(), flipped.device(), shape.width, shape.height); });
        rule::written_by_kernel(run, flipped);
        rule::work_is_shared(run, flipped);
    }
}

TEST_CASE("copes with the largest sizes") {
    constexpr Limits side{.most = longest_picture_side, .multiple_of = 32};
    for (const Shape shape : huge_shapes(side, side)) {
        const auto image = huge_buffer<float>("image", shape);
        const auto flipped = huge_output<float>("flipped", shape);
        bug_swapped_axes(image.device(), flipped.device(), shape.width, shape.height);
    }
}
