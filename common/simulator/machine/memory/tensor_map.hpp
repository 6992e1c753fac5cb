// What the simulator keeps in the 128 bytes of a CUtensorMap.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace warpbook::simulator::machine {

// In each list, the axis that varies fastest comes first.
struct TensorMap {
    static constexpr int most_axes = 5;
    static constexpr std::uint64_t encoded = 0x70614d726f736e65;

    std::uint64_t signature = encoded;
    std::uint64_t address = 0;
    std::array<std::uint64_t, most_axes> sizes{};
    std::array<std::uint64_t, most_axes> strides{};  // In bytes. The first is an element's size.
    std::uint64_t fill = 0;                          // The bytes for what lies beyond the array, repeated.
    std::array<std::uint16_t, most_axes> box{};
    std::array<std::uint8_t, most_axes> steps{};
    std::uint8_t axes = 0;
    std::uint8_t swizzle_bytes = 0;

    // A kernel may have been given one that was overwritten in part.
    bool is_sound() const {
        constexpr std::uint64_t largest_tile = 1 << 18;
        if (axes > most_axes || !std::has_single_bit(strides[0]) || strides[0] > 8 ||
            box[0] * strides[0] % 16 != 0 || !std::has_single_bit(swizzle_bytes) || swizzle_bytes < 16)
            return false;
        std::uint64_t bytes = strides[0];
        for (int axis = 0; axis < axes && bytes <= largest_tile; ++axis)
            bytes *= steps[axis] == 0 ? 0 : (box[axis] + steps[axis] - 1) / steps[axis];
        return bytes != 0 && bytes <= largest_tile;
    }
};
static_assert(sizeof(TensorMap) == 128);

// Where a swizzle of this span puts the byte that would be at `address`: within each 128 bytes, the chunks
// change places by the number of that line.
constexpr std::uint32_t swizzled(std::uint32_t address, std::uint32_t swizzle_bytes,
                                 std::uint32_t first_line = 0) {
    return address ^ (((address >> 7) - first_line) << 4 & (swizzle_bytes - 16));
}

}  // namespace warpbook::simulator::machine
