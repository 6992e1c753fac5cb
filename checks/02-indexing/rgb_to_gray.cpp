// rgb_to_gray weighs interleaved red, green and blue bytes, and rounds to the nearest level.
#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include "exercises.hpp"
#include "harness/harness.hpp"
#include "harness/own_picture.hpp"
#include "reference.hpp"

using namespace warpbook::harness;

namespace {

using Bytes = std::vector<unsigned char>;

int thousandths(const unsigned char* pixel) {
    return 299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2];
}

// Exactly halfway between two levels, honest ways to round disagree. Everywhere else they must agree.
Bytes without_ties(Bytes rgb) {
    for (std::size_t i = 0; i < rgb.size(); i += 3) {
        if (thousandths(&rgb[i]) % 1000 == 500) rgb[i + 2] ^= 1U;
    }
    return rgb;
}

Bytes random_picture(Shape shape) {
    return without_ties(random_values<unsigned char>(3 * shape.width * shape.height, 0, 255));
}

// Three overlapping discs of light, which show at a glance how much each colour counts.
Bytes spotlights(Shape shape) {
    const int radius = shape.height * 3 / 10;
    const std::array<std::pair<int, int>, 3> centres = {{{shape.width / 2, shape.height * 7 / 20},
                                                         {(shape.width - radius) / 2, shape.height * 5 / 8},
                                                         {(shape.width + radius) / 2, shape.height * 5 / 8}}};
    Bytes rgb;
    for (int y = 0; y < shape.height; ++y) {
        for (int x = 0; x < shape.width; ++x) {
            for (const auto& [centre_x, centre_y] : centres) {
                const int across = x - centre_x;
                const int down = y - centre_y;
                rgb.push_back(across * across + down * down < radius * radius ? 255 : 0);
            }
        }
    }
    return without_ties(rgb);
}

Bytes truncated(const Bytes& rgb) {
    Bytes levels;
    for (std::size_t i = 0; i < rgb.size(); i += 3) levels.push_back(thousandths(&rgb[i]) / 1000);
    return levels;
}

Bytes red_and_blue_swapped(Bytes rgb) {
    for (std::size_t i = 0; i < rgb.size(); i += 3) std::swap(rgb[i], rgb[i + 2]);
    return rgb;
}

// Names the mistake if nearly all pixels show it: it may meet a tie that the right formula does not.
void expect_unlike(const Bytes& result, const Bytes& mistaken, const Bytes& expected,
                   const char* explanation) {
    std::size_t first_wrong = 0;
    while (first_wrong < result.size() && result[first_wrong] == expected[first_wrong]) ++first_wrong;
    if (first_wrong == result.size()) return;
    std::size_t alike = 0;
    for (std::size_t i = 0; i < result.size(); ++i) alike += result[i] == mistaken[i] ? 1 : 0;
    expect(100 * alike < 98 * result.size(),
           text("gray[", first_wrong, "] is ", result[first_wrong], ", but should be ", expected[first_wrong],
                ".\n", explanation));
}

auto colour_input(Shape shape, Bytes rgb) {
    return input("rgb", Shape{3 * shape.width, shape.height}, std::move(rgb));
}

// Rows of another length, and another number of them: cut off, or filled up with black.
Bytes resized(const Bytes& bytes, Shape from, Shape to) {
    Bytes result(static_cast<std::size_t>(to.width) * to.height);
    for (int y = 0; y < std::min(from.height, to.height); ++y)
        std::copy_n(&bytes[y * from.width], std::min(from.width, to.width), &result[y * to.width]);
    return result;
}

}  // namespace

TEST_CASE("weighs and rounds every pixel") {
    for (const Shape shape : each_shape({{32, 8}, {96, 8}, {32, 40}, {160, 24}})) {
        const auto rgb = colour_input(shape, random_picture(shape));
        const auto gray = output<unsigned char>("gray", shape);
        rgb_to_gray(rgb.device(), gray.device(), shape.width, shape.height);
        const Bytes expected = reference::gray(rgb.host());
        const Bytes swapped = red_and_blue_swapped(rgb.host());
        const Bytes result = gray.result();
        expect_unlike(result, truncated(rgb.host()), expected,
                      "The fractions were cut off, not rounded: converting 76.9 to a byte gives 76.");
        for (const Bytes& mistaken : {reference::gray(swapped), truncated(swapped)}) {
            expect_unlike(result, mistaken, expected,
                          "This is what you get if red and blue are swapped. A pixel's first byte is red.");
        }
        expect_equal(gray, expected);
    }
}

TEST_CASE("turns a picture gray, sharing the work among a kernel's threads") {
    for (const Shape shape : each_shape({{256, 200}})) {
        const auto rgb = colour_input(shape, spotlights(shape));
        const auto gray = output<unsigned char>("gray", shape);
        const auto run =
            observe([&] { rgb_to_gray(rgb.device(), gray.device(), shape.width, shape.height); });
        if (!has_own_picture()) {
            save_picture("colour", shape, rgb.host());
            save_picture("gray", shape, gray.result());
        }
        expect_equal(gray, reference::gray(rgb.host()));
        rule::written_by_kernel(run, gray);
        rule::work_is_shared(run, gray, 512, "Give each thread one pixel, not a whole row or column.");
    }
}

TEST_CASE("turns the learner's own picture gray") {
    for (const Photo& photo : own_picture()) {
        // The exercise is promised whole blocks, since bounds checks come in the next chapter.
        const Shape shape{(photo.width + 31) / 32 * 32, (photo.height + 7) / 8 * 8};
        const Bytes padded =
            resized(photo.rgb, {3 * photo.width, photo.height}, {3 * shape.width, shape.height});
        const auto rgb = colour_input(shape, without_ties(padded));
        const auto gray = output<unsigned char>("gray", shape);
        rgb_to_gray(rgb.device(), gray.device(), shape.width, shape.height);
        expect_equal(gray, reference::gray(rgb.host()));
        const Shape original{photo.width, photo.height};
        save_own_picture("gray", original, resized(gray.result(), shape, original));
    }
}

TEST_CASE("copes with the largest sizes") {
    for (const Shape shape :
         huge_shapes({.most = longest_picture_side, .multiple_of = 32},
                     {.most = longest_picture_side, .multiple_of = 8}, most_elements / 2)) {
        const auto rgb = huge_buffer<unsigned char>("rgb", Shape{3 * shape.width, shape.height});
        const auto gray = huge_output<unsigned char>("gray", shape);
        rgb_to_gray(rgb.device(), gray.device(), shape.width, shape.height);
    }
}

TEST_CASE("is timed") {
    for (const Shape shape : timed_shape(4, {1920, 1080})) {
        const auto rgb = colour_input(shape, random_picture(shape));
        const auto gray = output<unsigned char>("gray", shape);
        const Benchmark bench({.bytes = 4.0 * shape.width * shape.height});
        const auto expected = bench.cpu([&] { return reference::gray(rgb.host()); });
        const auto answer = [&] { rgb_to_gray(rgb.device(), gray.device(), shape.width, shape.height); };
        bench.kernel(answer, [&] { expect_equal(gray, expected); });
        bench.with_transfers(answer);
    }
}
