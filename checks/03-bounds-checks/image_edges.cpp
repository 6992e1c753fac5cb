// image_edges scales each pixel of an image of any size exactly once.
#include "exercises.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

constexpr float gain = 1.5f;

TEST_CASE("brightens images of every size") {
    for (const Shape shape : awkward_shapes({.least = 1})) {
        const auto image = in_out<float>("image", shape);
        image_edges(image.device(), gain, shape.width, shape.height);
        expect_equal(image, reference::brightened(image.host(), gain));
    }
}

TEST_CASE("leaves an empty image alone") {
    for (const Shape shape : each_shape({{0, 3}, {3, 0}})) {
        const auto image = in_out<float>("image", shape);
        image_edges(image.device(), gain, shape.width, shape.height);
        expect_equal(image, image.host());
    }
}

TEST_CASE("shares the work among a kernel's threads") {
    for (const Shape shape : each_shape({{70, 45}})) {
        const auto image = in_out<float>("image", shape);
        const auto run = observe([&] { image_edges(image.device(), -gain, shape.width, shape.height); });
        expect_equal(image, reference::brightened(image.host(), -gain));
        rule::written_by_kernel(run, image);
        rule::work_is_shared(run, image);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const Shape shape : huge_pictures()) {
        const auto image = huge_output<float>("image", shape);
        image_edges(image.device(), 1.5f, shape.width, shape.height);
    }
}

TEST_CASE("is timed") {
    for (const Shape shape : timed_shape(sizeof(float), {8191, 8193})) {
        const auto image = in_out<float>("image", shape);
        const Benchmark bench({.bytes = 2.0 * sizeof(float) * shape.width * shape.height});
        const auto expected = bench.cpu([&] { return reference::brightened(image.host(), gain); });
        bench.kernel([&] { image_edges(image.device(), gain, shape.width, shape.height); },
                     [&] { expect_equal(image, expected); });
        bench.device_copy();
    }
}
