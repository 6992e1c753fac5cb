#include <algorithm>

#include "exercises.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

// There is room for padding, and for several rows in a block.
void sized_by_the_launch(const Observation& run, int width) {
    if (!run.optimised) return;
    const std::size_t row_bytes = width * sizeof(float);
    for (const auto& launch : run.optimised->launches) {
        const auto bytes = launch.static_shared_bytes + launch.dynamic_shared_bytes;
        if (bytes > 32 * row_bytes) {
            rule::broken({"rule/too-much-shared-memory", "Far more shared memory than a row needs"},
                         text("The result is right, but each block took ", bytes,
                              " bytes of shared memory for rows of ", row_bytes,
                              " bytes, which leaves room for fewer blocks on a multiprocessor. Declare the "
                              "array extern __shared__, and work its size out from `width` in the launch."),
                         launch.where);
        }
    }
    const auto& launches = run.optimised->launches;
    if (std::ranges::none_of(launches, [](const auto& launch) { return launch.dynamic_shared_bytes > 0; })) {
        rule::broken(
            {"rule/fixed-shared-memory", "The launch does not choose the size"},
            "The result is right, but the size of the shared array is fixed when the file is compiled. "
            "Declare it extern __shared__, and give its size in bytes as the launch's third argument.");
    }
}

}  // namespace

TEST_CASE("rotates rows of every length") {
    const auto check = [](Shape shape) {
        const int shift = (shape.width + 1) / 3;
        const Case named(text("shift = ", shift));
        const auto matrix = in_out<float>("matrix", shape);
        dynamic_size(matrix.device(), shape.width, shape.height, shift);
        expect_equal(matrix, reference::rotate_rows(matrix.host(), shape.width, shift),
                     {{"This is a rotation to the right.",
                       reference::rotate_rows(matrix.host(), shape.width, shape.width - shift)}});
    };
    for (const Shape shape : each_shape({{5, 0}, {5, 1}})) check(shape);
    for (const Shape shape : awkward_shapes({.least = 1})) check(shape);
    for (const Shape shape : each_shape({{1100, 2}, {max_rotated_width, 2}})) check(shape);
}

TEST_CASE("takes as much shared memory as a row needs") {
    for (const Shape shape : each_shape({{100, 40}})) {
        const auto matrix = in_out<float>("matrix", shape);
        const auto run = observe([&] { dynamic_size(matrix.device(), shape.width, shape.height, 7); });
        rule::passes_through_shared_memory(run, matrix);
        sized_by_the_launch(run, shape.width);
        // More threads than rows.
        rule::work_is_shared(run, matrix, 2 * shape.height);
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const Shape shape : huge_shapes({.least = 2, .most = max_rotated_width}, {.most = most_elements})) {
        const auto matrix = huge_output<float>("matrix", shape);
        dynamic_size(matrix.device(), shape.width, shape.height, 1);
    }
}

TEST_CASE("is timed") {
    for (const Shape shape : timed_shape(sizeof(float), {2048, 32768})) {
        const int shift = shape.width / 3;
        const auto matrix = in_out<float>("matrix", shape);
        const Benchmark bench({.bytes = 2.0 * sizeof(float) * shape.width * shape.height});
        const auto expected =
            bench.cpu([&] { return reference::rotate_rows(matrix.host(), shape.width, shift); });
        const auto rotate = [&] { dynamic_size(matrix.device(), shape.width, shape.height, shift); };
        bench.kernel(rotate, [&] { expect_equal(matrix, expected); });
        bench.with_transfers(rotate);
        bench.device_copy();
    }
}
