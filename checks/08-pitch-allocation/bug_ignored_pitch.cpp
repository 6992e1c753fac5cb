// bug_ignored_pitch flips images of any width, not only those whose rows need no padding.
#include "exercises.hpp"
#include "pitch_rules.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

struct Problem {
    Shape shape;
    BufferOf<const float> image = input<float>("image", shape, on_host);
    BufferOf<float> flipped = output<float>("flipped", shape, on_host);

    void answer() const {
        bug_ignored_pitch(image.host_pointer(), flipped.host_pointer(), shape.width, shape.height);
    }
    void verify() const {
        expect_equal(flipped, reference::flipped(image.host(), shape.width, shape.height));
    }
};

}  // namespace

// With only a little padding, the picture of the wrong pixels shows it drifting through the rows.
TEST_CASE("flips images whose rows need no padding, or a little") {
    for (const Shape shape : each_shape({{128, 12}, {120, 12}})) {
        const Problem problem{shape};
        problem.answer();
        problem.verify();
    }
}

TEST_CASE("flips images of every size") {
    for (const Shape shape : awkward_shapes({.least = 1})) {
        const Problem problem{shape};
        problem.answer();
        problem.verify();
    }
}

TEST_CASE("still flips them on the GPU") {
    for (const Shape shape : each_shape({{70, 45}})) {
        const Problem problem{shape};
        const auto run = observe([&] { problem.answer(); });
        problem.verify();
        rule::written_by_kernel(run, problem.flipped);
        rule::work_is_shared(run, problem.flipped);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const Shape shape : huge_pictures()) {
        const auto image = huge_buffer<const float>("image", shape, Memory::host);
        const auto flipped = huge_output<float>("flipped", shape, Memory::host);
        bug_ignored_pitch(image.host_pointer(), flipped.host_pointer(), shape.width, shape.height);
    }
}
