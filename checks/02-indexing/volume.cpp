// volume fills volumes whose three sides all differ.
#include "exercises.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

struct Problem {
    Volume size;
    BufferOf<const float> along_x = input<float>("along_x", size.width);
    BufferOf<const float> along_y = input<float>("along_y", size.height);
    BufferOf<const float> along_z = input<float>("along_z", size.depth);
    BufferOf<float> cells = output<float>("cells", size);

    void answer() const {
        volume(along_x.device(), along_y.device(), along_z.device(), cells.device(), size.width, size.height,
               size.depth);
    }
    std::vector<float> expected() const {
        return reference::volume(along_x.host(), along_y.host(), along_z.host());
    }
};

// Two products in either order, and the reference's own rounding.
const Tolerance tolerance = roundings(3);

}  // namespace

TEST_CASE("fills every cell") {
    for (const Volume size : each_volume({{32, 16, 8}, {64, 8, 24}, {32, 40, 16}})) {
        const Problem problem{size};
        problem.answer();
        expect_close(problem.cells, problem.expected(), tolerance);
    }
}

TEST_CASE("shares the work among a kernel's threads") {
    for (const Volume size : each_volume({{32, 16, 24}})) {
        const Problem problem{size};
        const auto run = observe([&] { problem.answer(); });
        rule::written_by_kernel(run, problem.cells);
        rule::work_is_shared(run, problem.cells, 128, "Give each thread one cell.");
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const Volume size : huge_volumes({{32, 65'528, 8}, {32, 8, 65'528}, {1024, 1024, 1024}})) {
        const auto along_x = huge_buffer<float>("along_x", size.width);
        const auto along_y = huge_buffer<float>("along_y", size.height);
        const auto along_z = huge_buffer<float>("along_z", size.depth);
        const auto cells = huge_output<float>("cells", size);
        volume(along_x.device(), along_y.device(), along_z.device(), cells.device(), size.width, size.height,
               size.depth);
    }
}

TEST_CASE("is timed") {
    for (const int n : timed_length(sizeof(float))) {
        const Problem problem{{512, 128, n / (512 * 128)}};
        const Benchmark bench({.bytes = 1.0 * sizeof(float) * n});
        const auto expected = bench.cpu([&] { return problem.expected(); });
        bench.kernel([&] { problem.answer(); }, [&] { expect_close(problem.cells, expected, tolerance); });
    }
}
