#include "simulator/machine/instructions/textures/filtering.hpp"

#include <algorithm>

#include "simulator/machine/instructions/arithmetic/number_formats.hpp"

namespace warpbook::simulator::machine {
namespace {
namespace filtering {

using Addressing = Texture::Addressing;

constexpr int whole = 256;  // Weights have eight bits.
constexpr double steps_of_a_normalized_coordinate = 1 << 21;
constexpr double farthest = 0x1p40;
constexpr ptx::Type half_type{ptx::Type::Class::real, 16};

// The two texels around a coordinate, and the weight of the second.
struct Axis {
    std::array<std::optional<std::uint64_t>, 2> texels{0, 0};
    int weight = 0;
};

std::optional<std::uint64_t> texel_at(std::int64_t index, std::int64_t size, Addressing mode) {
    const auto within = [&](std::int64_t period) { return (index % period + period) % period; };
    if (mode == Addressing::wrap) return within(size);
    if (mode == Addressing::mirror) return std::min(within(2 * size), 2 * size - 1 - within(2 * size));
    if (mode == Addressing::border && (index < 0 || index >= size)) return std::nullopt;
    return std::clamp<std::int64_t>(index, 0, size - 1);
}

Axis locate(const Texture& texture, int axis, float coordinate, std::uint64_t texels, bool filters) {
    const auto size = static_cast<std::int64_t>(texels);
    Addressing mode = texture.addressing[axis];
    double at = std::isnan(coordinate) ? 0 : std::clamp<double>(coordinate, -farthest, farthest);
    if (texture.normalizes_coordinates || texture.is_cube) {
        if (mode == Addressing::wrap || mode == Addressing::mirror) at = std::fmod(at, 2);
        at = std::floor(std::clamp(at, -2.0, 2.0) * steps_of_a_normalized_coordinate) /
             steps_of_a_normalized_coordinate * static_cast<double>(size);
    } else if (mode != Addressing::border) {
        mode = Addressing::clamp;
    }
    const auto steps =
        static_cast<std::int64_t>(filters ? std::floor((at - 0.5) * whole + 0.5) : std::floor(at) * whole);
    return {{texel_at(steps >> 8, size, mode), texel_at((steps >> 8) + 1, size, mode)},
            static_cast<int>(steps & 0xFF)};
}

// Turns a direction into a face, and a place on it.
Lookup on_cube(Lookup lookup) {
    const auto [x, y, z] = lookup.at;
    const float largest = std::max({std::abs(x), std::abs(y), std::abs(z)});
    const int axis = std::abs(z) == largest ? 2 : std::abs(y) == largest ? 1 : 0;
    const int face = 2 * axis + (lookup.at[axis] < 0 ? 1 : 0);
    const std::array<std::array<float, 2>, 6> places{{{-z, -y}, {z, -y}, {x, z}, {x, -z}, {x, -y}, {-x, -y}}};
    const auto from_0_to_1 = [&](float along) { return (along / largest + 1) / 2; };
    return {{from_0_to_1(places[face][0]), from_0_to_1(places[face][1]), 0},
            6 * lookup.layer + face,
            false,
            lookup.level};
}

std::array<Axis, 3> locate(const Texture& texture, const Image& image, Lookup lookup, bool filters) {
    const std::uint64_t faces = texture.is_cube ? 6 : 1;
    lookup.layer = std::min<std::uint64_t>(lookup.layer, image.size[2] / faces - 1);
    if (texture.is_cube) lookup = on_cube(lookup);
    std::array<Axis, 3> axes{Axis{}, Axis{}, Axis{{lookup.layer, lookup.layer}}};
    for (int axis = 0; axis < (lookup.is_volume ? 3 : 2); ++axis)
        axes[axis] = locate(texture, axis, lookup.at[axis], image.size[axis], filters);
    return axes;
}

std::optional<std::uint64_t> address_of(const Texture& texture, const Image& image,
                                        const std::array<Axis, 3>& axes, int i, int j, int k) {
    const auto x = axes[0].texels[i], y = axes[1].texels[j], z = axes[2].texels[k];
    if (!x || !y || !z) return std::nullopt;
    return image.row_address(*y, *z) + *x * texture.format.bytes();
}

// The weight of x is split along z and then along y. The texels on each side of x round towards their own
// side.
void add_level(Taps& taps, const Texture& texture, const Image& image, const Lookup& lookup, double share) {
    const auto axes = locate(texture, image, lookup, texture.filters);
    for (int i = 0; i < 2; ++i) {
        const auto split = [i](int weight, int far) -> std::array<int, 2> {
            const int rounded = (weight * (i == 1 ? far : whole - far) + whole / 2) / whole;
            return i == 1 ? std::array{weight - rounded, rounded} : std::array{rounded, weight - rounded};
        };
        const auto by_z = split(i == 1 ? axes[0].weight : whole - axes[0].weight, axes[2].weight);
        for (int k = 0; k < 2; ++k) {
            const auto by_y = split(by_z[k], axes[1].weight);
            for (int j = 0; j < 2; ++j) {
                if (by_y[j] != 0)
                    taps.add({address_of(texture, image, axes, i, j, k), share * by_y[j] / whole});
            }
        }
    }
}

// The largest number that a normalised texel of so many bytes holds.
double full_scale(const TexelFormat& format, int bytes) {
    return (1 << (8 * bytes - (format.kind == TexelFormat::Kind::signed_ ? 1 : 0))) - 1;
}

std::uint32_t extended(const TexelFormat& format, std::uint32_t bits) {
    return Datum{bits}.narrowed(format.channel_bytes, format.kind == TexelFormat::Kind::signed_).value;
}

double from_minus_1_to_1(const TexelFormat& format, std::uint32_t bits) {
    return std::max(
        -1.0, static_cast<std::int32_t>(extended(format, bits)) / full_scale(format, format.channel_bytes));
}

std::uint32_t bits_of(double value) {
    return std::bit_cast<std::uint32_t>(canonical(static_cast<float>(value)));
}

}  // namespace filtering
}  // namespace

Taps taps_for(const Texture& texture, Lookup lookup) {
    using namespace filtering;
    const auto last = static_cast<float>(texture.levels.size() - 1);
    const float wanted =
        std::min(std::max(texture.lowest_level, lookup.level + texture.level_bias), texture.highest_level);
    const auto steps = static_cast<int>(std::clamp(std::isnan(wanted) ? 0 : wanted, 0.0F, last) * whole);
    const int level = (steps + (texture.filters_levels ? 0 : whole / 2)) / whole;
    const double share_of_next = texture.filters_levels ? static_cast<double>(steps % whole) / whole : 0;
    Taps taps;
    add_level(taps, texture, texture.levels[level], lookup, 1 - share_of_next);
    if (share_of_next > 0) add_level(taps, texture, texture.levels[level + 1], lookup, share_of_next);
    return taps;
}

Taps corners_for(const Texture& texture, Lookup lookup) {
    const auto axes = filtering::locate(texture, texture.levels.front(), lookup, true);
    Taps taps;
    for (const auto& [i, j] : {std::pair{0, 1}, {1, 1}, {1, 0}, {0, 0}})
        taps.add({filtering::address_of(texture, texture.levels.front(), axes, i, j, 0), 1});
    return taps;
}

// Integers are blended with sixteen bits.
double channel_value(const Texture& texture, std::uint32_t bits) {
    const TexelFormat& format = texture.format;
    if (format.kind != TexelFormat::Kind::real) {
        const double scale = filtering::full_scale(format, 2);
        return std::round(filtering::from_minus_1_to_1(format, bits) * scale) / scale;
    }
    return format.channel_bytes == 2 ? real_from_bits(bits, filtering::half_type, false)
                                     : std::bit_cast<float>(bits);
}

// A blend has no more digits than a texel.
std::uint32_t blended_bits(const Texture& texture, double sum) {
    const TexelFormat& format = texture.format;
    if (!std::isfinite(sum) || sum == 0) return filtering::bits_of(sum);
    const double scale = format.kind != TexelFormat::Kind::real ? filtering::full_scale(format, 2)
                         : format.channel_bytes == 2 ? std::ldexp(1, std::min(24, 10 - std::ilogb(sum)))
                                                     : std::ldexp(1, 23 - std::ilogb(sum));
    constexpr double past_a_tie = 1 + 0x1p-40;
    return filtering::bits_of(std::round(sum * scale * past_a_tie) / scale);
}

std::uint32_t channel_bits(const Texture& texture, std::uint32_t bits) {
    const TexelFormat& format = texture.format;
    if (format.kind == TexelFormat::Kind::real)
        return format.channel_bytes == 4 ? bits : filtering::bits_of(channel_value(texture, bits));
    return texture.normalizes_texels ? filtering::bits_of(filtering::from_minus_1_to_1(format, bits))
                                     : filtering::extended(format, bits);
}

}  // namespace warpbook::simulator::machine
