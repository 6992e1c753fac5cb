// Shares a long loop among the cores. Runs on the GPU take turns, so each one's host work holds up all the
// rest.
#pragma once

#include <algorithm>
#include <cstddef>
#include <thread>
#include <vector>

#include "simulator/interface/probe.hpp"

namespace warpbook::harness {

// Calls `work(begin, end)` for ranges that together make [0, count), and returns when all are done.
template <typename Work>
void in_slices(std::size_t count, const Work& work) {
    constexpr std::size_t least_slice = std::size_t{1} << 21;
    constexpr std::size_t most_slices = 8;
    // The simulator watches the host's heap, and has no use for threads of ours.
    const std::size_t slices =
        warpbook_probe ? 1 : std::clamp<std::size_t>(count / least_slice, 1, most_slices);
    std::vector<std::jthread> others;
    for (std::size_t slice = 1; slice < slices; ++slice)
        others.emplace_back(work, count * slice / slices, count * (slice + 1) / slices);
    work(0, count / slices);
}

}  // namespace warpbook::harness
