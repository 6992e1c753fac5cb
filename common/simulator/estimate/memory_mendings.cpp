// Accesses that take more of the memory system than they need.
#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "base/words.hpp"
#include "simulator/estimate/mendings.hpp"
#include "simulator/estimate/requests.hpp"

namespace warpbook::simulator::estimate {
namespace {

using enum Quantity;
using Topic = report::Advice::Topic;

// A request that is merely out of line with the sectors takes a quarter more.
constexpr double least_waste = 1.5;
constexpr double least_reuse = 4;

template <class Visit>
void for_each_access(const Launched& launch, Visit visit) {
    for (const SiteWork& site : launch.workload.sites) {
        for (const AccessWork& access : site.accesses) visit(site, access);
    }
}

double waste_of(const AccessWork& access) {
    return access.transactions / std::max(access.ideal_transactions, 1e-9);
}

std::string per_request(double amount, const AccessWork& access) {
    return fmt::format("{:.2g}", amount / access.requests);
}

const char* noun_for(const AccessWork& access) {
    return access.direction == Direction::load ? "load" : "store";
}

// Of what DRAM moves of the buffer: the share that the blocks use.
double used_share(const Launched& launch, const machine::Region* buffer) {
    Demand dram;
    double used = 0;
    for_each_access(launch, [&](const SiteWork&, const AccessWork& access) {
        if (access.buffer != buffer) return;
        dram += access.demand;
        used += access.distinct_bytes;
    });
    return std::min(used / std::max({dram[dram_read_bytes], dram[dram_write_bytes], 1.0}), 1.0);
}

bool has_coalesced_counterpart(const Launched& launch, const AccessWork& access) {
    double bytes = 0;
    double own_bytes = 0;
    for_each_access(launch, [&](const SiteWork&, const AccessWork& other) {
        if (!other.buffer) return;
        if (other.direction == access.direction) own_bytes += other.requested_bytes;
        if (other.direction != access.direction && waste_of(other) < least_waste)
            bytes += other.requested_bytes;
    });
    return bytes > 0.75 * own_bytes && bytes < 1.5 * own_bytes;
}

std::pair<Topic, std::string> remedy_for_uncoalesced(const Launched& launch, const AccessWork& access,
                                                     double used) {
    if (!access.stride)
        return {Topic::scattered,
                "its threads' addresses are scattered, so order the data or the work to bring them together"};
    const std::int64_t stride = std::abs(*access.stride);
    const std::string apart = "neighbouring threads are " + counted(stride, "byte") + " apart, so ";
    if (stride <= burst_bytes && used < 0.75)
        return {
            Topic::array_of_structs,
            apart +
                "keep the values that they need side by side, each field of a struct in an array of its own"};
    if (stride > line_bytes && launch.workload.occupancy.has_rows &&
        has_coalesced_counterpart(launch, access))
        return {Topic::transposed, apart + "turn each tile in shared memory, to read and write along rows"};
    return {Topic::uncoalesced, apart + "give them neighbouring elements"};
}

Mending coalesce(const Launched& launch) {
    Mending mending{launch.cached.load};
    bool has_thread_for_each_row = false;
    std::map<const machine::Region*, double> used;
    for (const BufferWork& work : launch.workload.buffers)
        used[work.buffer] = used_share(launch, work.buffer);
    for_each_access(launch, [&](const SiteWork& site, const AccessWork& access) {
        if (!access.buffer || access.direction == Direction::atomic || waste_of(access) < least_waste) return;
        Demand saving = launch.cached.reaching_dram(access.buffer, access.demand.only(dram_quantities));
        Demand needed = saving * used[access.buffer];
        needed[dram_reads] = needed[dram_writes] = 0;
        if (access.direction == Direction::store) needed[dram_read_bytes] = 0;
        saving = saving - needed;
        saving += access.excess - Demand{};
        mending.load.demand = mending.load.demand - saving;
        const auto [topic, remedy] = remedy_for_uncoalesced(launch, access, used[access.buffer]);
        has_thread_for_each_row |= topic == Topic::uncoalesced;
        mending.add({topic, launch.line_of(site.site),
                     fmt::format("This {} is uncoalesced, with {} sectors per request where {} would do: {}.",
                                 noun_for(access), per_request(access.transactions, access),
                                 per_request(access.ideal_transactions, access), remedy),
                     (access.transactions - access.ideal_transactions) *
                         (access.direction == Direction::load ? 1 : 2)});
    });
    // Sharing a row out among threads also makes more threads.
    if (has_thread_for_each_row) mending.load = spread_out(mending.load, launch.card);
    return mending;
}

// Takes away the excess of the accesses for which `text_for` has any text.
template <class Text>
Mending without_excess(const Launched& launch, Topic topic, Text text_for) {
    Mending mending{launch.cached.load};
    for_each_access(launch, [&](const SiteWork& site, const AccessWork& access) {
        const std::string text = waste_of(access) >= least_waste ? text_for(access) : "";
        if (text.empty()) return;
        mending.load.demand = mending.load.demand - access.excess;
        mending.add(
            {topic, launch.line_of(site.site), text, access.transactions - access.ideal_transactions});
    });
    return mending;
}

std::string on_bank_conflicts(const AccessWork& access) {
    if (access.space != Space::shared || access.direction == Direction::atomic) return "";
    return fmt::format(
        "This shared-memory {} has a {:.2g}-way bank conflict: pad each row of the array by one "
        "element, or let neighbouring threads use neighbouring words.",
        noun_for(access), waste_of(access));
}

std::string on_shared_atomics(const AccessWork& access) {
    if (access.space != Space::shared || access.direction != Direction::atomic) return "";
    return fmt::format(
        "A warp's atomics on shared memory take turns here, in {} wavefronts per request: combine the "
        "values first, in registers or with shuffles.",
        grouped(std::llround(access.transactions / access.requests)));
}

std::string on_constants(const AccessWork& access) {
    if (access.space != Space::constant) return "";
    return fmt::format(
        "A warp reads {} addresses of constant memory here, which serves one at a time: keep this table in "
        "shared or global memory.",
        per_request(access.transactions, access));
}

Mending prefetch(const Launched& launch) {
    Mending mending{launch.cached.load};
    Demand& demand = mending.load.demand;
    demand[link_bytes] += std::exchange(demand[migrated_bytes], 0);
    mending.add({Topic::page_faults, launch.where,
                 "The kernel fetches managed memory from the host, one page fault after another: bring it to "
                 "the GPU first with cudaMemPrefetchAsync."});
    return mending;
}

Mending keep_in_registers(const Launched& launch) {
    Mending mending{launch.cached.load};
    for_each_access(launch, [&](const SiteWork& site, const AccessWork& access) {
        if (access.space != Space::local) return;
        mending.load.demand =
            mending.load.demand - access.demand - access.excess.only(std::array{busy_cycles});
        mending.add({Topic::local_memory, launch.line_of(site.site),
                     "This array lives in local memory, since its index is not known when it is compiled: "
                     "index it only by "
                     "constants, such as the counter of an unrolled loop, to get it into registers.",
                     access.demand[l2_write_sectors] + access.demand[wavefronts]});
    });
    return mending;
}

Mending make_private_copies(const Launched& launch) {
    Mending mending{launch.cached.load};
    for_each_access(launch, [&](const SiteWork& site, const AccessWork& access) {
        if (!access.buffer || access.direction != Direction::atomic) return;
        const double updates = access.requested_bytes / access.bytes_per_lane;
        const bool repeats_in_block = access.requested_bytes >= 1.5 * access.distinct_bytes;
        if (!repeats_in_block && access.demand[queueing_ns] == 0) return;
        const Demand through_l2 = access.demand - access.demand.only(dram_quantities);
        // What is left is an update of each address by each block of one wave.
        const Occupancy& occupancy = launch.workload.occupancy;
        const double waves =
            std::max(occupancy.blocks / (launch.card.multiprocessors * occupancy.resident_blocks), 1.0);
        const double left = std::max(access.distinct_bytes / access.requested_bytes / waves, 0.01);
        mending.load.demand = mending.load.demand - through_l2 * (1 - std::min(left, 1.0));
        mending.add(
            {Topic::atomics, launch.line_of(site.site),
             fmt::format("{} atomic updates contend for the same addresses here, and take turns: {}.",
                         grouped(std::llround(updates)),
                         repeats_in_block
                             ? "let each block add up its own in shared memory, and update global memory once"
                             : "give each block more of the input, so that there are fewer updates"),
             updates});
    });
    return mending;
}

// In shared memory the same loads need no wide addresses and no bounds checks, and the assembler merges some.
Mending tile_in_shared_memory(const Launched& launch) {
    std::map<const machine::Region*, std::pair<double, double>> loaded;  // Bytes in all, and distinct ones.
    for_each_access(launch, [&](const SiteWork&, const AccessWork& access) {
        if (!access.buffer || access.direction != Direction::load) return;
        loaded[access.buffer].first += access.requested_bytes;
        loaded[access.buffer].second += access.distinct_bytes;
    });
    Mending mending{launch.cached.load};
    double all_bytes = 0;
    double repeated_bytes = 0;
    for (const auto& [buffer, bytes] : loaded) all_bytes += bytes.first;
    const double threads = launch.workload.occupancy.blocks * launch.workload.occupancy.threads_per_block;
    for_each_access(launch, [&](const SiteWork& site, const AccessWork& access) {
        if (!access.buffer || access.direction != Direction::load) return;
        const auto [all, distinct] = loaded[access.buffer];
        if (all < least_reuse * distinct || all < least_reuse * threads * access.bytes_per_lane) return;
        repeated_bytes += access.requested_bytes;
        mending.load.demand = mending.load.demand - access.demand.only(std::array{wavefronts}) * 0.25;
        mending.add(
            {Topic::repeated_loads, launch.line_of(site.site),
             fmt::format(
                 "A block loads each of these elements from global memory about {} times: load a tile into "
                 "shared memory once, and read it from there.",
                 grouped(std::llround(all / std::max(distinct, 1.0)))),
             access.requests});
    });
    if (repeated_bytes <= 0.7 * all_bytes) return {launch.cached.load};
    for (const SiteWork& site : launch.workload.sites) {
        Demand saving;
        saving[stall_cycles] = 0.75 * site.memory_stalls.at(launch.cached.coldness);
        if (site.accesses.empty() && site.demand[flops] == 0 &&
            std::ranges::count(mending.lines, launch.line_of(site.site), &Mending::Line::where) > 0)
            saving += site.demand;
        mending.load.demand = mending.load.demand - saving;
    }
    return mending;
}

Mending tile_in_registers(const Launched& launch) {
    Mending mending{launch.cached.load};
    double requests = 0;
    for_each_access(launch, [&](const SiteWork&, const AccessWork& access) {
        if (access.space == Space::shared && access.direction == Direction::load) requests += access.requests;
    });
    const Demand& all = launch.workload.demand;
    const double arithmetic = all[fp32] + all[fp64];
    const bool multiplies = all[flops] > 1.8 * machine::warp_size * arithmetic;
    const double warps = launch.workload.occupancy.blocks * launch.workload.occupancy.warps_per_block();
    if (!multiplies || requests < 0.75 * arithmetic || arithmetic < 16 * warps) return mending;
    for_each_access(launch, [&](const SiteWork& site, const AccessWork& access) {
        if (access.space != Space::shared || access.direction != Direction::load) return;
        mending.load.demand =
            mending.load.demand - (access.demand - access.excess) * 0.75 - site.demand * 0.75;
        mending.add(
            {Topic::register_tiles, launch.line_of(site.site),
             fmt::format(
                 "Each multiply-add needs {:.2g} loads from shared memory: let each thread compute several "
                 "results, so that it uses each loaded value more than once.",
                 requests / arithmetic),
             access.requests});
    });
    return mending;
}

}  // namespace

std::vector<Mending> mend_memory(const Launched& launch) {
    return {coalesce(launch),
            without_excess(launch, Topic::bank_conflicts, on_bank_conflicts),
            without_excess(launch, Topic::shared_atomics, on_shared_atomics),
            without_excess(launch, Topic::constant_memory, on_constants),
            prefetch(launch),
            keep_in_registers(launch),
            make_private_copies(launch),
            tile_in_shared_memory(launch),
            tile_in_registers(launch)};
}

}  // namespace warpbook::simulator::estimate
