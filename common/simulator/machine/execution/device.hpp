// The state of the simulated GPUs that outlasts a launch.
#pragma once

#include <string>

#include "simulator/machine/events.hpp"

namespace warpbook::simulator::machine {

// What both simulated GPUs allow.
namespace limits {
// For a kernel of which the assembler has said nothing. This many never limit the occupancy.
inline constexpr int assumed_registers = 32;
inline constexpr int local_bytes_per_thread = 512 * 1024;
inline constexpr int printf_arguments = 32;
inline constexpr std::size_t printed_bytes = 8 << 20;
inline constexpr int registers_per_multiprocessor = 64 * 1024;
inline constexpr int threads_per_block = 1024;
inline constexpr std::array<unsigned, 3> block{1024, 1024, 64};
inline constexpr std::array<unsigned, 3> grid{2147483647, 65535, 65535};
inline constexpr int blocks_per_cluster = 8;
inline constexpr int blocks_per_cluster_on_request = 16;
inline constexpr int shared_bytes_per_block = 48 * 1024;
inline constexpr int shared_bytes_reserved = 1024;
inline constexpr std::array<int, 3> flat_texture{131072, 65536, 0};
inline constexpr std::array<int, 3> layered_texture{32768, 32768, 2048};
inline constexpr std::array<int, 3> texture_volume{16384, 16384, 16384};
inline constexpr std::array<int, 3> deep_texture_volume{8192, 8192, 32768};
inline constexpr int indexed_texture = 1 << 28;
inline constexpr int texture_alignment = 512;
inline constexpr int texture_pitch_alignment = 32;
inline constexpr int persisting_l2_bytes = 2 << 20;
inline constexpr int access_window_bytes = (128 << 20) - 4096;
}  // namespace limits

// How many threads with so many registers each fit on a multiprocessor, and so in a block.
int threads_with_room_for(int registers);

// What differs between them, so that a program cannot take one's limits for the other's.
struct Model {
    int compute_capability;
    int multiprocessors;
    int threads_per_multiprocessor;
    int blocks_per_multiprocessor;
    int shared_bytes_per_multiprocessor;
    std::uint64_t memory_bytes;
    int memory_bus_bits;
    int memory_clock_khz;
    int clock_khz = 1'410'000;
    int l2_bytes = 4 << 20;

    constexpr bool has_clusters() const { return compute_capability >= 90; }
    constexpr int shared_bytes_on_request() const {
        return shared_bytes_per_multiprocessor - limits::shared_bytes_reserved;
    }
    int resident_blocks_per_multiprocessor(std::uint64_t threads, std::uint64_t shared_bytes,
                                           int registers = limits::assumed_registers) const;
};

// Small GPUs, each with the limits of its compute capability.
inline constexpr std::array<Model, device_count> small_models{{
    {80, 16, 2048, 32, 164 * 1024, 16ULL << 30, 1024, 1'215'000},
    {86, 10, 1536, 16, 100 * 1024, 12ULL << 30, 192, 7'500'000},
}};

// Both devices are this one for a program that was compiled for Hopper.
inline constexpr Model small_hopper{90, 8, 2048, 32, 228 * 1024, 16ULL << 30, 1024, 1'215'000};

// The origins that marks refer to. A mark has room for few, so the oldest is recycled.
class Origins {
public:
    // The mark for an origin at this site, if the launch in progress has one already.
    std::optional<Mark> known(const Program& program, Site site, int variant) const;
    Mark add(Origin origin);
    const Origin& operator[](Mark mark) const { return origins_[origin_of(mark)].origin; }
    void start_launch() { ++launch_; }

private:
    struct RecordedOrigin {
        Origin origin{};
        std::uint64_t launch = 0;
    };

    std::array<RecordedOrigin, origin_count> origins_{};
    std::map<std::tuple<const Program*, Site, int>, int> by_site_;
    int last_ = 0;
    std::uint64_t launch_ = 1;
};

// The GPUs share one address space, and one of them runs at a time: `memory.device()`.
struct Device {
    const Model& model() const { return models[memory.device()]; }

    std::array<Model, device_count> models = small_models;
    Memory memory;
    Loader loader{memory, models.data()};
    Origins origins;
    Textures textures;
    std::string printed;  // By kernels, and not yet handed to the host.
    std::uint64_t heap_limit = 8 << 20;
    std::uint64_t heap_in_use = 0;
    std::optional<std::uint64_t> refused_by_heap;  // The size of the last malloc that returned null.
    std::uint64_t clock = 0;                       // Warp instructions run so far.
};

}  // namespace warpbook::simulator::machine
