// conv_layer is a tiled matrix product that never stores its matrix of patches.
#include "support/rows.hpp"

using namespace rows;

namespace {

std::string name_of(const Layer& layer) {
    return text(layer.images, layer.images == 1 ? " image" : " images", " of ", layer.width, " × ",
                layer.height, ", channels ", layer.in_channels, " to ", layer.out_channels,
                ", size = ", layer.size, ", stride = ", layer.stride, ", padding = ", layer.padding);
}

Cases<Layer> each_layer(std::initializer_list<Layer> layers, Trial trial = Trial::ordinary) {
    Cases<Layer> cases;
    for (const Layer& layer : layers) cases.add(layer, name_of(layer), trial);
    return cases;
}

// The third side counts through the channels of all the images.
Volume inputs_of(const Layer& layer) {
    return {layer.width, layer.height, layer.images * layer.in_channels};
}

Volume outputs_of(const Layer& layer) {
    return {layer.out_width(), layer.out_height(), layer.images * layer.out_channels};
}

RowMajor filters_of(const Layer& layer) {
    return {layer.out_channels, layer.in_channels * layer.size * layer.size};
}

struct Problem {
    Layer layer;
    BufferOf<const float> in =
        input("in", inputs_of(layer), around_zero(Extent(inputs_of(layer)).elements(), 1));
    BufferOf<const float> filters =
        input("filters", filters_of(layer), around_zero(elements_of(filters_of(layer)), 1));
    BufferOf<float> out = output<float>("out", outputs_of(layer));
    int depth = filters_of(layer).columns;
    double multiply_adds = static_cast<double>(out.size()) * depth;

    void answer() const { conv_layer(in.device(), filters.device(), out.device(), layer); }

    Doubles on_cpu() const { return reference::conv_layer(in.host(), filters.host(), layer); }

    Tolerance tolerance() const { return roundings(depth, depth); }

    Doubles with_flipped_filters() const {
        Floats flipped = filters.host();
        const std::ptrdiff_t area = std::ptrdiff_t{layer.size} * layer.size;
        for (auto square = flipped.begin(); square != flipped.end(); square += area)
            std::reverse(square, square + area);
        return reference::conv_layer(in.host(), flipped, layer);
    }

    Doubles by_channel_first(const Doubles& right) const {
        const std::size_t pixels = right.size() / outputs_of(layer).depth;
        Doubles swapped(right.size());
        for (std::size_t i = 0; i < right.size(); ++i) {
            const std::size_t plane = i / pixels;
            swapped[(plane % layer.out_channels * layer.images + plane / layer.out_channels) * pixels +
                    i % pixels] = right[i];
        }
        return swapped;
    }

    void verify() const {
        const Doubles expected = on_cpu();
        expect_close(
            out, expected, tolerance(),
            {{"The filters are flipped, as in chapter 13. A network's layer does not flip them: dx and dy "
              "are added.",
              with_flipped_filters()},
             {"This is the product as it stands, with a row for each channel. In `out`, all the channels of "
              "one image come before the next image.",
              by_channel_first(expected)},
             {"Every sum is 0: no pixel of `in` has reached the product.", Doubles(expected.size())}});
    }
};

}  // namespace

// images, in_channels, height, width, out_channels, size, stride, padding
TEST_CASE("is right for layers of every shape") {
    for (const Layer layer : each_layer({{1, 1, 3, 4, 1, 2, 1, 0},
                                         {1, 1, 1, 1, 1, 1, 1, 0},
                                         {1, 1, 3, 4, 1, 3, 1, 1},
                                         {1, 1, 5, 8, 1, 3, 2, 1},
                                         {1, 3, 4, 5, 2, 3, 1, 1},
                                         {2, 2, 3, 5, 3, 2, 1, 0},
                                         {3, 17, 5, 3, 19, 1, 1, 0},
                                         {2, 3, 13, 10, 33, 5, 3, 2},
                                         {1, 2, 2, 1, 2, 7, 1, 4}})) {
        const Problem problem{layer};
        problem.answer();
        problem.verify();
    }
}

TEST_CASE("multiplies tiles, and stores no patches") {
    for (const Layer layer : each_layer({{1, 16, 12, 16, 32, 3, 1, 1}})) {
        const Problem problem{layer};
        const auto run = observe([&] { problem.answer(); });
        problem.verify();
        rule::written_by_kernel(run, problem.out);
        rule::work_is_shared(run, problem.out, 32);
        rule::stores_only(run, problem.out.size() * sizeof(float),
                          "Fetch each element of the patches straight from `in`, when a tile needs it.");
        rule::shares_tiles(run, problem.multiply_adds,
                           "Take both the filters and the patches through tiles in shared memory.");
        show_counters(run);
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const Layer layer :
         each_layer({{1024, 1, 1024, 1024, 1, 3, 1, 1}, {1, 1, 128, 128, 65'535, 1, 1, 0}}, Trial::sampled)) {
        const auto in = huge_buffer<const float>("in", inputs_of(layer));
        const auto filters = huge_buffer<const float>("filters", filters_of(layer));
        const auto out = huge_output<float>("out", outputs_of(layer));
        conv_layer(in.device(), filters.device(), out.device(), layer);
    }
}

// A layer from the middle of ResNet-50.
TEST_CASE("is timed") {
    for (const int images : timed_length(sizeof(float) * 2 * 128 * 28 * 28, 32, 1)) {
        const int channels = images > 1 ? 128 : 16;
        const Case named(text("images of 28 × 28 × ", channels));
        const Problem problem{{images, channels, 28, 28, channels, 3, 1, 1}};
        const Benchmark bench({.flops = 2 * problem.multiply_adds});
        const Doubles expected = bench.cpu([&] { return problem.on_cpu(); });
        bench.kernel([&] { problem.answer(); },
                     [&] { expect_close(problem.out, expected, problem.tolerance()); });
    }
}
