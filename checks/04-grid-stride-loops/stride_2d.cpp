// stride_2d updates every element of a matrix exactly once, whatever 2D launch shape it is given.
#include "exercises.hpp"
#include "harness/harness.hpp"
#include "launch_shape.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

struct Launch2d {
    dim3 grid;
    dim3 block;
};

// The grid is never as wide as it is tall, except for the single thread.
Cases<Launch2d> launches() {
    Cases<Launch2d> cases;
    for (const Launch2d& launch : {Launch2d{{1, 1}, {1, 1}}, Launch2d{{1, 1}, {4, 2}},
                                   Launch2d{{2, 3}, {5, 7}}, Launch2d{{3, 2}, {32, 8}}}) {
        cases.add(launch, launch_shape::spelled(launch.grid, launch.block));
    }
    return cases;
}

struct Problem {
    Shape shape;
    BufferOf<const float> per_row = input<float>("per_row", shape.height);
    BufferOf<const float> per_column = input<float>("per_column", shape.width);
    BufferOf<float> matrix = in_out<float>("matrix", shape);

    void answer(const Launch2d& launch) const {
        stride_2d(per_row.device(), per_column.device(), matrix.device(), shape.width, shape.height,
                  launch.grid, launch.block);
    }
    std::vector<float> expected() const {
        return reference::updated(per_row.host(), per_column.host(), matrix.host());
    }
};

// A product and a sum, fused or not, and the reference's own rounding. No input exceeds 100.
const Tolerance tolerance = roundings(3, 100 * 100 + 100);

}  // namespace

TEST_CASE("is right for every matrix on every launch shape") {
    for (const Shape shape : awkward_shapes()) {
        for (const Launch2d& launch : launches()) {
            const Problem problem{shape};
            problem.answer(launch);
            expect_close(problem.matrix, problem.expected(), tolerance);
        }
    }
}

TEST_CASE("shares the work among all threads of the given launch") {
    const Launch2d launch{{3, 4}, {8, 4}};
    for (const Shape shape : each_shape({{90, 70}})) {
        const Problem problem{shape};
        const auto run = observe([&] { problem.answer(launch); });
        rule::written_by_kernel(run, problem.matrix);
        launch_shape::is_kept(run, launch.grid, launch.block);
        rule::work_is_shared(run, problem.matrix, 192, "The grid has 384 threads: use both its x and its y.");
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const std::int64_t n : launch_shape::beyond_32_bits()) {
        const auto per_row = huge_buffer<float>("per_row", 1);
        const auto per_column = huge_buffer<float>("per_column", n);
        const auto matrix = huge_output<float>("matrix", n);
        stride_2d(per_row.device(), per_column.device(), matrix.device(), n, 1, dim3(n / 256), dim3(256));
    }
}

TEST_CASE("is timed") {
    for (const Shape shape : timed_shape(sizeof(float))) {
        const Problem problem{shape};
        const Launch2d launch{{8, static_cast<unsigned>(launch_shape::filling_the_gpu().blocks / 8)},
                              {32, 8}};
        const Benchmark bench({.bytes = 2.0 * sizeof(float) * shape.width * shape.height});
        const auto expected = bench.cpu([&] { return problem.expected(); });
        bench.kernel([&] { problem.answer(launch); },
                     [&] { expect_close(problem.matrix, expected, tolerance); });
        bench.device_copy();
    }
}
