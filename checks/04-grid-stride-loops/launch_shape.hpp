// For the exercises in which the check, not the answer, picks the launch shape.
#pragma once

#include <cuda_runtime.h>

#include <array>
#include <string>

#include "harness/harness.hpp"

namespace launch_shape {

using Sides = std::array<unsigned, 3>;

// As it would be written in a launch: "32" or "dim3(32, 8)".
inline std::string spelled(const Sides& sides) {
    std::string all = std::to_string(sides[0]);
    if (sides[1] == 1 && sides[2] == 1) return all;
    all += ", " + std::to_string(sides[1]);
    if (sides[2] != 1) all += ", " + std::to_string(sides[2]);
    return "dim3(" + all + ")";
}

inline std::string spelled(dim3 grid, dim3 block) {
    return "<<<" + spelled({grid.x, grid.y, grid.z}) + ", " + spelled({block.x, block.y, block.z}) + ">>>";
}

// The answer made one launch, with this shape.
inline void is_kept(const warpbook::harness::Observation& run, dim3 grid, dim3 block) {
    using namespace warpbook::harness;
    if (!run.unoptimised || run.unoptimised->launches.empty()) return;
    const auto& launches = run.unoptimised->launches;
    const auto& first = launches.front();
    const auto asked = spelled(grid, block);
    const auto made = "<<<" + spelled(first.grid) + ", " + spelled(first.block) + ">>>";
    const char* advice =
        " Keep the launch as it was given, and cover the elements with a loop in the kernel.";
    if (made != asked) {
        rule::broken({"rule/launch-shape-changed", "The launch shape was changed"},
                     text("The caller asked for ", asked, ", but the launch is ", made, ".", advice),
                     first.where);
    } else if (launches.size() > 1) {
        rule::broken({"rule/more-than-one-launch", "More than one launch"},
                     text("There were ", launches.size(), " launches.", advice), launches[1].where);
    }
}

// A length, and a number of threads, that no 32-bit index can hold.
inline warpbook::harness::Cases<std::int64_t> beyond_32_bits() {
    using namespace warpbook::harness;
    constexpr std::int64_t n = (std::int64_t{1} << 32) + (1 << 20);
    return huge_case(n, text(n, " elements and as many threads"));
}

// For timing: a grid that fills the GPU, however long the data is.
inline warpbook::harness::Launch filling_the_gpu() {
    int multiprocessors = 1;
    if (warpbook::harness::Benchmark().on_gpu()) {
        cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    }
    return {.blocks = 8 * multiprocessors, .threads = 256};
}

}  // namespace launch_shape
