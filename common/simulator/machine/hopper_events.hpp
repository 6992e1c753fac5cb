// The events that are about mbarriers, clusters, and the engines that work beside a Hopper's threads.
#pragma once

#include <span>

#include "simulator/machine/decoding/program.hpp"

namespace warpbook::simulator::machine {

class Warp;

inline constexpr int warpgroup_warps = 4;
// The engines read and write shared memory in whole chunks of this size. A swizzle that spans only one is
// none.
inline constexpr int chunk_bytes = 16;

// The tensor memory accelerator, and wgmma.
enum class Engine : std::uint8_t { copier, tensor_cores };

// In the shared memory of any block of the cluster.
struct SharedPlace {
    const Region* region = nullptr;
    std::uint64_t offset = 0;

    auto operator<=>(const SharedPlace&) const = default;
};

// What an engine does to one shared array for one instruction.
struct EngineAccess {
    const Warp* warp = nullptr;
    Site site = 0;
    int lane = 0;
    Engine engine = Engine::copier;
    Direction direction = Direction::load;
    const Region* region = nullptr;
    std::span<const std::uint32_t> chunks{};  // Their offsets.
    int swizzle_bytes = 0;                    // 0 for a copy that takes the bytes as they are.
    SharedPlace barrier{};                    // At which it ends. With no region, it is part of a group.
};

// A wait for all of an engine's groups but the latest few.
struct GroupWait {
    std::uint32_t groups_left = 0;
    bool is_only_for_reads = false;  // The copies may still be writing global memory.
};

// A change of an mbarrier.
struct BarrierStep {
    enum class Kind : std::uint8_t { init, arrival, expectation, delivery };

    const Warp* warp = nullptr;
    Site site = 0;
    int lane = 0;
    SharedPlace barrier{};
    Kind kind = Kind::init;
    std::uint32_t amount = 0;  // Arrivals, or for the last two kinds bytes.
    bool ends_phase = false;
};

// Lanes have asked whether a wait is over.
struct Poll {
    enum class For : std::uint8_t { phase, cluster, warpgroup, registers };

    const Warp* warp = nullptr;
    Site site = 0;
    Mask lanes = 0;
    For what = For::phase;
    bool is_over = false;
    SharedPlace barrier{};  // For a phase.
};

// An instruction that an engine refuses.
struct EngineMistake {
    enum class Kind : std::uint8_t {
        no_map,
        map_in_local_memory,
        wrong_rank,        // `given` coordinates, where the map has `needed`.
        misaligned_tile,   // At the offset `given`, which is no multiple of `needed`.
        misaligned_array,  // In global memory.
        not_shared,
        misaligned_corner,  // The first coordinate is `given` bytes.
        negative_corner,    // Of a store.
        odd_size,           // `given` bytes.
        tile_beyond_array,  // It has `needed` bytes from the offset `given`.
        map_beyond_array,   // It reaches the offset `given`, in global memory.
        factor_outside,     // A descriptor leads to the address `given`.
        no_such_block,
    };

    Kind kind = Kind::no_map;
    const Region* region = nullptr;
    std::int64_t given = 0;
    std::int64_t needed = 0;
};

}  // namespace warpbook::simulator::machine
