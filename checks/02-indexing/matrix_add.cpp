// matrix_add adds matrices that are not square.
#include "exercises.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

TEST_CASE("adds wide and tall matrices") {
    for (const Shape shape : each_shape({{64, 32}, {32, 96}, {160, 64}, {1056, 32}})) {
        const auto a = input<float>("a", shape);
        const auto b = input<float>("b", shape);
        const auto sum = output<float>("sum", shape);
        matrix_add(a.device(), b.device(), sum.device(), shape.width, shape.height);
        expect_equal(sum, reference::add(a.host(), b.host()));
    }
}

TEST_CASE("shares the work among a kernel's threads") {
    for (const Shape shape : each_shape({{96, 64}})) {
        const auto a = input<float>("a", shape);
        const auto b = input<float>("b", shape);
        const auto sum = output<float>("sum", shape);
        const auto run =
            observe([&] { matrix_add(a.device(), b.device(), sum.device(), shape.width, shape.height); });
        rule::written_by_kernel(run, sum);
        rule::work_is_shared(run, sum, 128, "Give each thread one element, not a whole row or column.");
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const Shape shape : huge_shapes({.multiple_of = 32}, {.multiple_of = 32})) {
        const auto a = huge_buffer<float>("a", shape);
        const auto b = huge_buffer<float>("b", shape);
        const auto sum = huge_output<float>("sum", shape);
        matrix_add(a.device(), b.device(), sum.device(), shape.width, shape.height);
    }
}

TEST_CASE("is timed") {
    for (const Shape shape : timed_shape(3 * sizeof(float), {16384, 4096})) {
        const auto a = input<float>("a", shape);
        const auto b = input<float>("b", shape);
        const auto sum = output<float>("sum", shape);
        const Benchmark bench({.bytes = 3.0 * sizeof(float) * shape.width * shape.height});
        const auto expected = bench.cpu([&] { return reference::add(a.host(), b.host()); });
        bench.kernel([&] { matrix_add(a.device(), b.device(), sum.device(), shape.width, shape.height); },
                     [&] { expect_equal(sum, expected); });
        bench.device_copy();
    }
}
