// Inputs and rules that several of chapter 07's checks share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "harness/harness.hpp"

namespace reductions {

using namespace warpbook::harness;
using warpbook::simulator::Activity;
using warpbook::simulator::Direction;
using warpbook::simulator::LaunchCount;
using warpbook::simulator::Space;

// Odd numbers of quarters, between -5 and 5. Their sums, and the sums of their products, are exact in a float
// in any order for the lengths tried here, so that one lost element shows.
inline std::vector<float> exact_values(int n) {
    std::vector<float> values;
    values.reserve(n);
    for (const int k : random_values<int>(n, -10, 9)) values.push_back(0.25f * (2 * k + 1));
    return values;
}

// The first 32 of the values, or all if there are no more.
inline std::vector<float> of_first_warp(std::vector<float> values) {
    values.resize(std::min<std::size_t>(values.size(), 32));
    return values;
}

inline constexpr const char* only_first_warp =
    "Only the first 32 elements are in it, which is one warp's share. Every warp's total must reach the "
    "result.";

inline std::uint64_t blocks_of(const LaunchCount& launch) {
    return std::uint64_t{launch.grid[0]} * launch.grid[1] * launch.grid[2];
}

struct Launched {
    std::uint64_t blocks = 0;
    std::uint64_t warps = 0;
    std::uint64_t threads = 0;
};

inline Launched launched(const Activity& activity) {
    Launched total;
    for (const LaunchCount& launch : activity.launches) {
        const std::uint64_t threads = std::uint64_t{launch.block[0]} * launch.block[1] * launch.block[2];
        total.blocks += blocks_of(launch);
        total.warps += blocks_of(launch) * ((threads + 31) / 32);
        total.threads += blocks_of(launch) * threads;
    }
    return total;
}

// All the accesses of one kind, and the line that made most of them.
struct Accesses {
    std::uint64_t by_threads = 0;
    std::uint64_t words_by_warps = 0;  // A load of 16 bytes counts as four.
    warpbook::report::Position busiest{};
};

inline Accesses accesses(const Activity& activity, Space space, Direction direction) {
    Accesses total;
    std::uint64_t most = 0;
    for (const LaunchCount& launch : activity.launches) {
        for (const auto& access : launch.accesses) {
            if (access.space != space || access.direction != direction) continue;
            total.by_threads += access.lanes;
            total.words_by_warps += access.requests * ((access.bytes_per_lane + 3) / 4);
            if (access.requests > most) {
                most = access.requests;
                total.busiest = access.where;
            }
        }
    }
    return total;
}

inline void uses_own_kernels(const Observation& run) {
    if (!run.optimised) return;
    for (const LaunchCount& launch : run.optimised->launches) {
        if (launch.from_library) {
            rule::broken({"rule/library-used", "A library did the work"},
                         "That is the right choice at work, and in library_reduce. Here, write the kernel.",
                         launch.where);
        }
    }
}

// The threads of a block combine their values in rounds, not one after another.
inline void combines_as_a_tree(const Observation& run) {
    rule::uses_shared_memory_or_shuffles(run,
                                         "The threads of a block are to combine their values as a tree.");
    if (!run.optimised) return;
    const std::uint64_t threads = launched(*run.optimised).threads;

    const Accesses atomics = accesses(*run.optimised, Space::shared, Direction::atomic);
    if (atomics.by_threads > threads / 4) {
        rule::broken({"rule/shared-atomics-for-a-tree", "A queue, not a tree"},
                     text("The result is right, but the ", threads, " threads made ", atomics.by_threads,
                          " atomic operations on shared memory, and those on one address take turns. Combine "
                          "the values in pairs instead, many pairs at once."),
                     atomics.busiest);
    }
    // A tree takes 0.1 to 0.7 steps for each thread, by its shape; one thread on its own takes 1.
    const Accesses loads = accesses(*run.optimised, Space::shared, Direction::load);
    if (5 * loads.words_by_warps > 4 * threads) {
        rule::broken({"rule/serial-reduction", "One after another, not as a tree"},
                     text("The result is right, but combining the values of ", threads, " threads took ",
                          loads.words_by_warps,
                          " loads from shared memory, one after another. In a tree many threads each combine "
                          "one pair, so 256 values take 8 rounds."),
                     loads.busiest);
    }
}

}  // namespace reductions
