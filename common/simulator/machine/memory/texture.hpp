// A texture object or a surface object: some memory, and how kernels see it.
#pragma once

#include <array>
#include <deque>

#include "simulator/machine/memory/region.hpp"

namespace warpbook::simulator::machine {

struct TexelFormat {
    enum class Kind : std::uint8_t { signed_, unsigned_, real };

    Kind kind = Kind::real;
    int channels = 1;
    int channel_bytes = 4;

    int bytes() const { return channels * channel_bytes; }
};

// Rows of texels. Layers and the faces of cubes count as depth.
struct Image {
    std::uint64_t address = 0;
    std::array<std::uint64_t, 3> size{1, 1, 1};
    std::uint64_t pitch = 0;

    std::uint64_t row_address(std::uint64_t y, std::uint64_t z) const {
        return address + (z * size[1] + y) * pitch;
    }
};

struct Texture {
    enum class Addressing : std::uint8_t { wrap, clamp, mirror, border };

    TexelFormat format{};
    std::vector<Image> levels{};
    bool is_surface = false;
    bool is_indexed = false;  // Plain memory in one piece, for tex1Dfetch.
    bool is_layered = false;
    bool is_cube = false;

    std::array<Addressing, 3> addressing{};
    std::array<float, 4> border{};
    bool normalizes_coordinates = false;
    bool normalizes_texels = false;  // Integers are read as floats up to 1.
    bool filters = false;
    bool filters_levels = false;
    float level_bias = 0;
    float lowest_level = 0;
    float highest_level = 0;

    bool is_destroyed = false;
    HostStack created_at{};

    bool gives_reals() const { return format.kind == TexelFormat::Kind::real || normalizes_texels; }
};

// A handle is a number, so that a stray one is recognised.
class Textures {
public:
    std::uint64_t add(Texture texture) {
        all_.push_back(std::move(texture));
        return first_handle + all_.size() - 1;
    }
    Texture* find(std::uint64_t handle) {
        return handle - first_handle < all_.size() ? &all_[handle - first_handle] : nullptr;
    }

private:
    static constexpr std::uint64_t first_handle = 0x7E80'0000;

    std::deque<Texture> all_;
};

}  // namespace warpbook::simulator::machine
