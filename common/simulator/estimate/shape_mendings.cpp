// Launches that leave a GPU waiting, for want of threads or of loads in flight.
#include <fmt/format.h>

#include <cmath>

#include "base/words.hpp"
#include "simulator/estimate/mendings.hpp"

namespace warpbook::simulator::estimate {
namespace {

using enum Quantity;
using Topic = report::Advice::Topic;

constexpr int usual_threads = 256;

double full_wave(const Load& load, const report::CardConstants& card) {
    return card.multiprocessors * load.occupancy.resident_blocks;
}

// The same work, shared among so many blocks of the same size.
Load in_blocks(Load load, double blocks) {
    load.longest_block_share = load.mean_block_share *= load.occupancy.blocks / blocks;
    load.occupancy.blocks = blocks;
    return load;
}

Load in_usual_blocks(Load load, const report::CardConstants& card) {
    Occupancy& occupancy = load.occupancy;
    const double warps_before = occupancy.blocks * occupancy.warps_per_block();
    const double threads = occupancy.blocks * occupancy.threads_per_block;
    occupancy.blocks = std::ceil(threads / usual_threads);
    occupancy.threads_per_block = usual_threads;
    occupancy.resident_blocks = static_cast<int>(card.threads_per_multiprocessor / usual_threads);
    // Threads that had a warp to themselves now share its instructions.
    const double share = std::min(threads / machine::warp_size / warps_before, 1.0);
    const Demand fixed = load.demand.only(dram_quantities);
    load.demand = (load.demand - fixed) * share;
    load.demand += fixed;
    load.longest_block_share = load.mean_block_share /= share;
    return load;
}

Mending add_blocks(const Launched& launch) {
    const Occupancy& occupancy = launch.workload.occupancy;
    Mending mending{launch.cached.load};
    if (occupancy.blocks > 0.5 * full_wave(mending.load, launch.card)) return mending;
    if (occupancy.threads_per_block < usual_threads / 2 && occupancy.shared_bytes == 0)
        mending.load = in_usual_blocks(mending.load, launch.card);
    mending.load = spread_out(mending.load, launch.card);
    mending.add({Topic::few_blocks, launch.where,
                 fmt::format("The grid has only {} of {}, too few to keep {} multiprocessors busy: share the "
                             "work among more blocks.",
                             counted(std::llround(occupancy.blocks), "block"),
                             counted(occupancy.threads_per_block, "thread"), launch.card.multiprocessors)});
    return mending;
}

Mending enlarge_blocks(const Launched& launch) {
    const Occupancy& occupancy = launch.workload.occupancy;
    Mending mending{launch.cached.load};
    const bool is_at_limit = occupancy.resident_blocks >= launch.card.blocks_per_multiprocessor;
    if (occupancy.threads_per_block >= usual_threads / 2 || !is_at_limit) return mending;
    mending.load = in_usual_blocks(mending.load, launch.card);
    mending.add({Topic::small_blocks, launch.where,
                 fmt::format("Blocks of {} are too small to fill a multiprocessor, and starting so many "
                             "takes time: use 128 to 512 threads.",
                             counted(occupancy.threads_per_block, "thread"))});
    return mending;
}

Mending raise_occupancy(const Launched& launch) {
    const Occupancy& occupancy = launch.workload.occupancy;
    Mending mending{launch.cached.load};
    const double filled = occupancy.resident_blocks * occupancy.warps_per_block() * machine::warp_size /
                          launch.card.threads_per_multiprocessor;
    if (filled > 0.5 || occupancy.resident_blocks >= launch.card.blocks_per_multiprocessor) return mending;
    mending.load.occupancy.resident_blocks =
        static_cast<int>(std::round(occupancy.resident_blocks * std::max(2.0, 0.5 / filled)));
    mending.least_gain = 1.3;  // What it would have to give up was of some use.
    const bool is_shared_memory =
        (occupancy.resident_blocks + 1.0) * static_cast<double>(occupancy.shared_bytes + 1024) >
        launch.card.shared_bytes_per_multiprocessor;
    mending.add(
        {Topic::occupancy, launch.where,
         fmt::format(
             "The theoretical occupancy is {:.0f}%, too few warps to hide the latency: {}.", 100 * filled,
             is_shared_memory
                 ? "each block takes " + counted(static_cast<std::int64_t>(occupancy.shared_bytes), "byte") +
                       " of shared memory, so use less"
                 : "each thread takes " + counted(occupancy.registers, "register") + ", so use fewer")});
    return mending;
}

// With four times the bytes in flight, warps wait a quarter as often.
Mending widen_loads(const Launched& launch) {
    Mending mending{launch.cached.load};
    double waiting = 0;
    for (const SiteWork& site : launch.workload.sites) {
        waiting += site.memory_stalls.at(launch.cached.coldness);
        for (const AccessWork& access : site.accesses) {
            const bool streams = access.buffer && access.direction == Direction::load &&
                                 access.transactions < 1.5 * access.ideal_transactions &&
                                 access.distinct_bytes > 0.5 * access.requested_bytes;
            if (!streams || access.bytes_per_lane > 4) continue;
            mending.add({Topic::narrow_loads, launch.line_of(site.site),
                         fmt::format("Warps spend most of their time waiting for loads of {} a thread (the "
                                     "Long Scoreboard stall): "
                                     "load 16 bytes at a time, as a float4 does, to have more in flight.",
                                     counted(access.bytes_per_lane, "byte")),
                         access.requested_bytes});
        }
    }
    Load& load = mending.load;
    if (waiting < 0.6 * (load.demand[stall_cycles] + load.demand[busy_cycles]) ||
        load.occupancy.threads_per_block < usual_threads / 2)
        return {launch.cached.load};
    load.demand[stall_cycles] -= 0.75 * waiting;
    if (load.occupancy.blocks >= 4 * full_wave(load, launch.card))
        load = in_blocks(load, std::ceil(load.occupancy.blocks / 4));
    return mending;
}

}  // namespace

Load spread_out(Load load, const report::CardConstants& card) {
    return load.occupancy.blocks < full_wave(load, card) ? in_blocks(load, full_wave(load, card)) : load;
}

std::vector<Mending> mend_shape(const Launched& launch) {
    return {add_blocks(launch), enlarge_blocks(launch), raise_occupancy(launch), widen_loads(launch)};
}

}  // namespace warpbook::simulator::estimate
