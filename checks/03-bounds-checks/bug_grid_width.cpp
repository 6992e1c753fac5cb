// bug_grid_width subtracts images of any size, not only those as wide as a whole number of blocks.
#include "exercises.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

struct Problem {
    Shape shape;
    BufferOf<const float> frame = input<float>("frame", shape);
    BufferOf<const float> background = input<float>("background", shape);
    BufferOf<float> foreground = output<float>("foreground", shape);

    void answer() const {
        bug_grid_width(frame.device(), background.device(), foreground.device(), shape.width, shape.height);
    }
};

}  // namespace

TEST_CASE("subtracts images of every size") {
    for (const Shape shape : awkward_shapes()) {
        const Problem problem{shape};
        problem.answer();
        expect_equal(problem.foreground,
                     reference::foreground(problem.frame.host(), problem.background.host()));
    }
}

TEST_CASE("shares the work among a kernel's threads") {
    for (const Shape shape : each_shape({{70, 45}})) {
        const Problem problem{shape};
        const auto run = observe([&] { problem.answer(); });
        rule::written_by_kernel(run, problem.foreground);
        rule::work_is_shared(run, problem.foreground);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const Shape shape : huge_pictures()) {
        const auto frame = huge_buffer<float>("frame", shape);
        const auto background = huge_buffer<float>("background", shape);
        const auto foreground = huge_output<float>("foreground", shape);
        bug_grid_width(frame.device(), background.device(), foreground.device(), shape.width, shape.height);
    }
}
