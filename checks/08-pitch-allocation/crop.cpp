// crop copies a rectangle between two images of different pitches, on the device, and touches nothing else.
#include <cstring>

#include "exercises.hpp"
#include "pitch_rules.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

// Where the rectangle lies in an image.
struct Surroundings {
    int2 corner;
    int2 beyond;  // Columns to its right and rows below it.
    int padding;  // Floats after each row, or `aligned`.

    static constexpr int aligned = -1;

    Shape shape(Shape rectangle) const {
        return {corner.x + rectangle.width + beyond.x, corner.y + rectangle.height + beyond.y};
    }
    std::size_t pitch(Shape rectangle) const {
        const int width = shape(rectangle).width;
        return padding == aligned ? pitch_for<float>(width) : (width + padding) * sizeof(float);
    }
    reference::Corner in_image(Shape rectangle) const { return {corner.x, corner.y, shape(rectangle).width}; }
};

constexpr Surroundings inside_source{{5, 2}, {4, 6}, Surroundings::aligned};
constexpr Surroundings inside_target{{1, 3}, {6, 2}, 3};

struct Problem {
    Shape size;
    Surroundings from;
    Surroundings to;
    BufferOf<const float> source = input<float>("source", from.shape(size), {.pitch = from.pitch(size)});
    BufferOf<float> target = in_out<float>("target", to.shape(size), {.pitch = to.pitch(size)});

    void answer() const {
        crop(source.device(), source.pitch(), from.corner, target.device(), target.pitch(), to.corner,
             size.width, size.height);
    }
    std::vector<float> expected() const {
        return reference::pasted(source.host(), from.in_image(size), target.host(), to.in_image(size),
                                 size.width, size.height);
    }

    std::vector<float> with_width_in_bytes() const {
        const std::vector<float> right = expected();
        std::vector<float> result = target.host();
        for (int row = 0; row < size.height; ++row) {
            const int first = (to.corner.y + row) * to.shape(size).width + to.corner.x;
            std::memcpy(&result[first], &right[first], size.width);
        }
        return result;
    }

    std::vector<float> with_column_in_bytes() const {
        const std::vector<float> pixels = source.host();
        std::vector<float> result = target.host();
        for (int row = 0; row < size.height; ++row) {
            const int source_row = (from.corner.y + row) * from.shape(size).width;
            const int first = (to.corner.y + row) * to.shape(size).width + to.corner.x;
            std::memcpy(&result[first], reinterpret_cast<const char*>(&pixels[source_row]) + from.corner.x,
                        size.width * sizeof(float));
        }
        return result;
    }
};

void expect_cropped(Shape size, Surroundings from, Surroundings to) {
    const Case corners(text("from = (", from.corner.x, ", ", from.corner.y, "), to = (", to.corner.x, ", ",
                            to.corner.y, ")"));
    const Problem problem{size, from, to};
    problem.answer();
    expect_equal(
        problem.target, problem.expected(),
        {{"Only `width` bytes of each row were copied. The width of a 2D copy counts bytes, not elements.",
          problem.with_width_in_bytes()},
         {"from.x was counted in bytes, so the floats were cut apart. Add the rows to a char pointer, but "
          "the columns to a float pointer.",
          problem.with_column_in_bytes()}});
}

}  // namespace

TEST_CASE("cuts rectangles out into images of their own") {
    for (const Shape size : each_shape({{3, 2}, {131, 5}})) {
        expect_cropped(size, inside_source, {{0, 0}, {0, 0}, 3});
    }
}

TEST_CASE("copies rectangles from the middle of one image to the middle of another") {
    for (const Shape size : awkward_shapes({.least = 2})) expect_cropped(size, inside_source, inside_target);
}

TEST_CASE("copies rectangles that touch the edges") {
    for (const Shape size : awkward_shapes({.least = 1, .most = 37})) {
        expect_cropped(size, {{3, 7}, {0, 0}, 0}, {{0, 0}, {0, 0}, Surroundings::aligned});
        expect_cropped(size, {{0, 0}, {2, 1}, 1}, {{130, 1}, {0, 0}, Surroundings::aligned});
    }
}

TEST_CASE("copies all rows at once, on the device") {
    for (const Shape size : each_shape({{70, 45}})) {
        const Problem problem{size, inside_source, inside_target};
        const auto run = observe([&] { problem.answer(); });
        expect_equal(problem.target, problem.expected());
        rule::transfers_at_most(run, 0, 0, "Both images are on the device, so copy from device to device.");
        rule::few_copies(run);
        rule::work_is_shared(run, problem.target);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const Shape shape : huge_pictures()) {
        const auto source = huge_buffer<float>("source", shape);
        const auto target = huge_output<float>("target", shape);
        const std::size_t pitch = shape.width * sizeof(float);
        crop(source.device(), pitch, {0, 0}, target.device(), pitch, {0, 0}, shape.width, shape.height);
    }
}

TEST_CASE("is timed, beside packed rows and a copy for each row") {
    for (const Shape size : timed_shape(4 * sizeof(float), {8193, 4095})) {
        constexpr Surroundings padded{{0, 0}, {2, 0}, Surroundings::aligned};
        constexpr Surroundings unpadded{{0, 0}, {2, 0}, 0};
        const Problem pitched{size, padded, padded};
        const Problem packed{size, unpadded, unpadded};
        const Benchmark bench({.bytes = 2.0 * sizeof(float) * size.width * size.height});
        const auto expected = bench.cpu([&] { return pitched.expected(); });
        const auto verify = [&] { expect_equal(pitched.target, expected); };
        bench.kernel([&] { pitched.answer(); }, verify, "pitched rows");
        bench.yardstick(
            "your crop on packed rows", [&] { packed.answer(); },
            [&] { expect_equal(packed.target, packed.expected()); });

        const auto row_by_row = [&] {
            const std::size_t stride = pitched.source.pitch() / sizeof(float);
            for (int row = 0; row < size.height; ++row) {
                cudaMemcpyAsync(pitched.target.device() + row * stride,
                                pitched.source.device() + row * stride, size.width * sizeof(float),
                                cudaMemcpyDeviceToDevice);
            }
        };
        bench.yardstick("a copy for each row", row_by_row, verify);
    }
}
