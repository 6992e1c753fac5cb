#include "formats/pictures/photo.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdio>

namespace warpbook::pictures {
namespace {

Photo blank(int width, int height) {
    return {width, height, std::vector<std::uint8_t>(std::size_t{3} * width * height)};
}

const std::uint8_t* pixel_at(const Photo& photo, int x, int y) {
    return &photo.rgb[3 * (static_cast<std::size_t>(y) * photo.width + x)];
}

}  // namespace

Photo upright(Photo photo, int orientation) {
    if (orientation < 2 || orientation > 8) return photo;
    const bool on_its_side = orientation >= 5;
    const bool from_the_right = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool from_the_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    Photo turned = on_its_side ? blank(photo.height, photo.width) : blank(photo.width, photo.height);
    std::uint8_t* to = turned.rgb.data();
    for (int y = 0; y < turned.height; ++y) {
        for (int x = 0; x < turned.width; ++x) {
            const int column = on_its_side ? y : x;
            const int row = on_its_side ? x : y;
            to = std::copy_n(pixel_at(photo, from_the_right ? photo.width - 1 - column : column,
                                      from_the_bottom ? photo.height - 1 - row : row),
                             3, to);
        }
    }
    return turned;
}

Photo shrunk(Photo photo, std::int64_t most_pixels) {
    int factor = 1;
    const auto divided = [&](int side) { return (side + factor - 1) / factor; };
    while (std::int64_t{divided(photo.width)} * divided(photo.height) >
           std::max<std::int64_t>(most_pixels, 1))
        ++factor;
    if (factor == 1) return photo;

    Photo small = blank(divided(photo.width), divided(photo.height));
    std::uint8_t* to = small.rgb.data();
    for (int top = 0; top < photo.height; top += factor) {
        for (int left = 0; left < photo.width; left += factor) {
            std::array<std::int64_t, 3> sums{};
            std::int64_t count = 0;
            for (int y = top; y < std::min(top + factor, photo.height); ++y) {
                for (int x = left; x < std::min(left + factor, photo.width); ++x, ++count) {
                    for (int channel = 0; channel < 3; ++channel)
                        sums[channel] += pixel_at(photo, x, y)[channel];
                }
            }
            for (const std::int64_t sum : sums) *to++ = static_cast<std::uint8_t>((sum + count / 2) / count);
        }
    }
    return small;
}

bool write_pixels(const Photo& photo, const std::string& path) {
    std::FILE* file = std::fopen(path.c_str(), "wb");
    if (file == nullptr) return false;
    const bool written = std::fprintf(file, "P6 %d %d 255\n", photo.width, photo.height) > 0 &&
                         std::fwrite(photo.rgb.data(), 1, photo.rgb.size(), file) == photo.rgb.size();
    return std::fclose(file) == 0 && written;
}

std::optional<Photo> read_pixels(const std::string& path) {
    std::FILE* file = std::fopen(path.c_str(), "rb");
    if (file == nullptr) return std::nullopt;
    std::optional<Photo> photo;
    int width = 0;
    int height = 0;
    if (std::fscanf(file, "P6 %5d %5d 255", &width, &height) == 2 && std::fgetc(file) == '\n' && width > 0 &&
        height > 0) {
        photo = blank(width, height);
        if (std::fread(photo->rgb.data(), 1, photo->rgb.size(), file) != photo->rgb.size()) photo.reset();
    }
    std::fclose(file);
    return photo;
}

}  // namespace warpbook::pictures
