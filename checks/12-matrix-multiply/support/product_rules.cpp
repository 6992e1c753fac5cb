// The rules of the ladder. Each limit lies between two rungs, far from what any honest tile size gives.
#include <cmath>
#include <cstdint>

#include "harness/rules/activity_facts.hpp"
#include "product.hpp"

namespace product {
namespace {

using warpbook::simulator::AccessCount;
using warpbook::simulator::Activity;
using warpbook::simulator::Direction;
using warpbook::simulator::LaunchCount;
using warpbook::simulator::Space;
using warpbook::simulator::Via;

AccessTotal loads(const Activity& activity, Space space) {
    return total_of(activity, {.space = space, .direction = Direction::load});
}

// In floats, to three decimal places.
double per_multiply_add(const Counted& counted, double bytes) {
    return std::round(1000 * bytes / sizeof(float) / counted.multiply_adds) / 1000;
}

std::uint64_t bytes_copied_asynchronously(const Activity& activity) {
    std::uint64_t bytes = 0;
    for (const LaunchCount& launch : activity.launches) {
        for (const AccessCount& access : launch.accesses) {
            if (access.space == Space::global && access.via == Via::async_copy)
                bytes += access.lanes * access.bytes_per_lane;
        }
    }
    return bytes;
}

// A fifth is enough, since a deep pipeline spends much of a short k on filling and draining.
bool multiplies_during_copies(const Activity& activity) {
    return 5 * over_launches(activity, &LaunchCount::shared_loads_during_copies) >=
           loads(activity, Space::shared).requests;
}

}  // namespace

void shares_tiles(const Counted& counted) {
    rule::uses_shared_memory(counted.run);
    rule::shares_tiles(counted.run, counted.multiply_adds,
                       "Take both A and B through shared memory. With tiles of 32 × 32 it is 2 / 32.");
}

void reuses_registers(const Counted& counted) {
    if (!counted.run.optimised) return;
    const Activity& activity = *counted.run.optimised;
    const AccessTotal shared = loads(activity, Space::shared);
    const AccessTotal local = loads(activity, Space::local);
    const std::uint64_t needed = loads(activity, Space::global).bytes + shared.bytes;
    const double each = per_multiply_add(counted, needed + local.bytes);
    if (each < 1) return;
    const bool local_is_to_blame = per_multiply_add(counted, needed) < 1;
    rule::broken(
        {"rule/too-little-reuse", "Too many loads for each multiply-add"},
        text("The result is right, but ", each,
             " elements were loaded for each multiply-add, and this exercise needs less than 1.\n",
             local_is_to_blame
                 ? "An array of the thread's is in local memory. It can stay in registers only if the "
                   "compiler "
                   "knows every index: give its loops fixed lengths, and unroll them."
                 : "Let a thread load a few numbers from A and a few from B into variables, and use them for "
                   "all their products. 8 and 8 make 64."),
        local_is_to_blame ? local.busiest_line() : shared.busiest_line());
}

void copies_asynchronously(const Counted& counted) {
    if (!counted.run.optimised) return;
    const Activity& activity = *counted.run.optimised;
    const AccessTotal global = loads(activity, Space::global);
    if (4 * bytes_copied_asynchronously(activity) < global.bytes) {
        rule::broken({"rule/synchronous-tile-copies", "The copies are not asynchronous"},
                     "The result is right, but the tiles were filled with ordinary loads and stores. This "
                     "exercise is about __pipeline_memcpy_async.",
                     global.busiest_line());
    } else if (!multiplies_during_copies(activity)) {
        rule::broken(
            {"rule/copies-not-overlapped", "Copying and multiplying take turns"},
            "The result is right, but the copies were waited for before the multiplying began, so "
            "nothing overlaps.\nStart the copies for the next step, then multiply the current tiles, and "
            "only then wait.");
    }
}

void double_buffers(const Counted& counted) {
    if (!counted.run.optimised) return;
    const Activity& activity = *counted.run.optimised;
    const AccessTotal global = loads(activity, Space::global);
    if (5 * over_launches(activity, &LaunchCount::bytes_fetched_beside_shared_loads) >= global.bytes ||
        multiplies_during_copies(activity))
        return;
    rule::broken(
        {"rule/loads-not-overlapped", "Loading and multiplying take turns"},
        "The result is right, but there is always a barrier between these loads and the multiplying, so "
        "the block has nothing to do while they travel.\nLoad the next step's numbers before you "
        "multiply the current tiles, and store them in shared memory afterwards.",
        global.busiest_line());
}

void show_loads(const Counted& counted, int element_bytes) {
    if (!counted.run.optimised) return;
    const auto show = [&](std::string_view label, Space space) {
        const double bytes = loads(*counted.run.optimised, space).bytes;
        show_counter(label, bytes / element_bytes / counted.multiply_adds);
    };
    show("global loads per multiply-add", Space::global);
    show("shared loads per multiply-add", Space::shared);
}

}  // namespace product
