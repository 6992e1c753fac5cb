// row_pointer swaps red and blue in an image of 3-byte pixels, whatever its pitch.
#include "exercises.hpp"
#include "harness/harness.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

struct Problem {
    Shape shape;
    std::size_t pitch = pitch_for<uchar3>(shape.width);
    BufferOf<uchar3> image = in_out<uchar3>("image", shape, {.pitch = pitch});

    void answer() const { row_pointer(image.device(), pitch, shape.width, shape.height); }
    std::vector<uchar3> expected() const { return reference::red_and_blue_swapped(image.host()); }
    void verify() const { expect_equal(image, expected()); }
};

}  // namespace

TEST_CASE("swaps the colours of images of every size and pitch") {
    for (const Shape shape : awkward_shapes({.least = 1})) {
        const std::size_t packed = shape.width * sizeof(uchar3);
        for (const std::size_t pitch : each("pitch", {pitch_for<uchar3>(shape.width), packed + 7, packed})) {
            const Problem problem{shape, pitch};
            problem.answer();
            problem.verify();
        }
    }
}

TEST_CASE("shares the work among a kernel's threads") {
    for (const Shape shape : each_shape({{70, 45}})) {
        const Problem problem{shape};
        const auto run = observe([&] { problem.answer(); });
        problem.verify();
        rule::written_by_kernel(run, problem.image);
        rule::work_is_shared(run, problem.image);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const Shape shape : huge_pictures()) {
        const auto image = huge_output<uchar3>("image", shape, Memory::device, 2);
        row_pointer(image.device(), shape.width * sizeof(uchar3), shape.width, shape.height);
    }
}

TEST_CASE("is timed, beside the same kernel on packed rows") {
    for (const Shape shape : timed_shape(2 * sizeof(uchar3), {8193, 8191})) {
        const Problem pitched{shape};
        const Problem packed{shape, shape.width * sizeof(uchar3)};
        const Benchmark bench({.bytes = 2.0 * sizeof(uchar3) * shape.width * shape.height});
        bench.cpu([&] { return pitched.expected(); });
        bench.kernel([&] { pitched.answer(); }, [&] { pitched.verify(); }, "pitched rows");
        bench.yardstick(
            "your kernel on packed rows", [&] { packed.answer(); }, [&] { packed.verify(); });
    }
}
