// Which texels a fetch blends, and with what weights. The fixed-point steps are those of an H100, found by
// trying.
#pragma once

#include <optional>

#include "simulator/machine/memory/texture.hpp"

namespace warpbook::simulator::machine {

struct Tap {
    std::optional<std::uint64_t> address{};  // None for the border.
    double weight = 0;
};

// At most eight from each of two levels.
class Taps {
public:
    void add(Tap tap) { taps_[size_++] = tap; }
    int size() const { return size_; }
    const Tap& operator[](int number) const { return taps_[number]; }

private:
    std::array<Tap, 16> taps_;
    int size_ = 0;
};

struct Lookup {
    std::array<float, 3> at{};  // For a cube, a direction.
    std::uint32_t layer = 0;
    bool is_volume = false;
    float level = 0;
};

Taps taps_for(const Texture& texture, Lookup lookup);
// The four texels of a bilinear fetch, in the order of tex2Dgather's results.
Taps corners_for(const Texture& texture, Lookup lookup);

// One channel as a number to blend, and the bits of a float for the blend.
double channel_value(const Texture& texture, std::uint32_t bits);
std::uint32_t blended_bits(const Texture& texture, double sum);
// One channel as it is read without blending.
std::uint32_t channel_bits(const Texture& texture, std::uint32_t bits);

}  // namespace warpbook::simulator::machine
