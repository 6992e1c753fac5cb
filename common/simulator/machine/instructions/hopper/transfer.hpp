// The bytes of one bulk copy, on their way between global and shared memory.
#pragma once

#include <vector>

#include "simulator/machine/execution/warp.hpp"
#include "simulator/machine/memory/tensor_map.hpp"

namespace warpbook::simulator::machine {

// Any mistake in it ends the launch.
class Transfer {
public:
    using Corner = std::array<std::int64_t, TensorMap::most_axes>;

    // Of bytes that lie in one piece. The lane is the one that starts it.
    Transfer(Warp& warp, const Op& op, int lane, std::uint64_t address, std::uint32_t bytes);
    // Of a tile, which is loaded from its array or stored there.
    Transfer(Warp& warp, const Op& op, int lane, const TensorMap& map, const Corner& corner,
             Direction direction);

    std::uint32_t bytes() const { return counted_bytes_; }

    void move_global(Direction direction);
    // The address is in any block of the cluster.
    void move_shared(Direction direction, std::uint32_t address, SharedPlace barrier = {});

private:
    // The parts of one size that lie within the array.
    struct Pieces {
        int bytes = 0;
        std::vector<std::uint64_t> addresses{};
        std::vector<std::uint32_t> places{};  // In the tile, as it would be with no swizzle.

        void add(std::uint64_t address, std::uint32_t place) {
            addresses.push_back(address);
            places.push_back(place);
        }
    };

    void add_row(const TensorMap& map, const Corner& first, std::uint32_t place, std::uint32_t row_bytes);
    void require_in_array(const Pieces& pieces, Direction direction) const;
    void move(const Pieces& pieces, Direction direction);
    Datum get(std::uint32_t place, int bytes) const;
    void put(std::uint32_t place, int bytes, Datum datum);

    Warp& warp_;
    const Op& op_;
    int lane_;
    int swizzle_bytes_ = 0;             // 0 without a tensor map.
    bool writes_whole_chunks_ = false;  // A store does, even if a row ends within one.
    std::uint64_t array_ = 0;
    std::uint32_t counted_bytes_ = 0;
    Pieces chunks_{chunk_bytes};
    Pieces elements_{};                  // At the array's edge.
    std::vector<std::uint32_t> places_;  // Of all the tile's chunks.
    std::vector<std::uint8_t> data_;
    std::vector<Mark> marks_;
};

// The array at a shared address of any block of the cluster, and the offset in it. Ends the launch unless it
// has so many bytes there, at that alignment.
std::pair<Region*, std::uint64_t> shared_bytes_at(Warp& warp, const Op& op, int lane, std::uint32_t address,
                                                  std::uint32_t bytes, int alignment);

}  // namespace warpbook::simulator::machine
