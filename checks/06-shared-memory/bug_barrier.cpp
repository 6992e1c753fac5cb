#include "exercises.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

std::vector<double> smooth_twice(const std::vector<float>& in, int width) {
    return reference::smooth_rows(reference::smooth_rows(in, width), width);
}

}  // namespace

TEST_CASE("smooths rows of every length twice") {
    const auto check = [](Shape shape) {
        const auto in = input<float>("in", shape);
        const auto out = output<float>("out", shape);
        bug_barrier(in.device(), out.device(), shape.width, shape.height);
        expect_close(
            out, smooth_twice(in.host(), shape.width), roundings(8, largest_magnitude(in.host())),
            {{"This is what smoothing once gives.", reference::smooth_rows(in.host(), shape.width)}});
    };
    // An ordinary row first: with one element, a barrier would have nothing to order.
    for (const Shape shape : each_shape({{100, 1}})) check(shape);
    for (const Shape shape : awkward_shapes({.most = max_smoothed_width})) check(shape);
    for (const Shape shape : each_shape({{max_smoothed_width, 3}})) check(shape);
}

TEST_CASE("is still done by a kernel's threads") {
    for (const Shape shape : each_shape({{200, 10}})) {
        const auto in = input<float>("in", shape);
        const auto out = output<float>("out", shape);
        const auto run = observe([&] { bug_barrier(in.device(), out.device(), shape.width, shape.height); });
        rule::written_by_kernel(run, out);
        rule::work_is_shared(run, out, 2 * shape.height);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const Shape shape : huge_shapes({.most = max_smoothed_width}, {.most = most_elements})) {
        const auto in = huge_buffer<float>("in", shape);
        const auto out = huge_output<float>("out", shape);
        bug_barrier(in.device(), out.device(), shape.width, shape.height);
    }
}
