#include "simulator/estimate/access_costs.hpp"

#include <cmath>

#include "simulator/machine/execution/warp.hpp"

namespace warpbook::simulator::estimate {
namespace {

using enum Quantity;
using Passes = LaneAddresses::Passes;

constexpr int lines_looked_up_at_once = 4;
constexpr double cycles_per_constant = 2;
// Shared memory adds only integers by itself. For the rest, a loop loads, computes, and compares and swaps.
constexpr int passes_of_swap_loop = 3;

void note_transactions(AccessTally& tally, const LaneAddresses& lanes, double taken, double least) {
    tally.transactions += taken;
    tally.ideal_transactions += least;
    if (taken - least <= tally.worst_excess) return;
    tally.worst_excess = static_cast<int>(taken - least);
    tally.stride = lanes.stride();
}

Passes passes_of(const machine::Access& access, const LaneAddresses& lanes, bool pairs_share) {
    if (access.layout != machine::Layout::dense) return lanes.passes(pairs_share);
    const int passes = std::max(access.bytes / 4, 1);
    return {passes, passes};
}

}  // namespace

void AccessCosts::start_block() {
    memory_ = BlockMemory(room_);
    queues_.start_block();
}

AccessCosts::Cost AccessCosts::of(const machine::Access& access, const AccessContext& context,
                                  AccessTally& tally) {
    tally.requests += 1;
    tally.requested_bytes += std::popcount(access.lanes) * access.bytes;
    if (tally.space == Space::shared) return of_shared(access, context, tally);
    if (tally.space == Space::global) return of_global(access, context, tally);
    if (!context.address_varies) return {.instructions = 0.3};
    Request request;
    for (const int lane : machine::Lanes(access.lanes)) request.add((*access.offsets)[lane], access.bytes);
    const double constants = 1.0 * request.bytes() / access.bytes;
    note_transactions(tally, {*access.offsets, access.lanes, access.bytes}, constants, 1);
    tally.demand[constant_cycles] += cycles_per_constant * constants;
    tally.excess[constant_cycles] += cycles_per_constant * (constants - 1);
    return {.latency = Cycles{} + card_.l1_latency_cycles + cycles_per_constant * constants};
}

AccessCosts::Cost AccessCosts::of_shared(const machine::Access& access, const AccessContext& context,
                                         AccessTally& tally) const {
    const int bytes = merged_bytes(context.facts, *access.offsets, access.bytes);
    const double share = 1.0 * access.bytes / bytes;
    const LaneAddresses lanes{*access.offsets, access.lanes, bytes};
    Passes passes =
        bytes == access.bytes ? passes_of(access, lanes, access.via == Via::registers) : lanes.passes(true);
    double taken = passes.taken * share;
    double latency = card_.shared_latency_cycles;
    if (access.direction == Direction::atomic && (context.facts.is_real || access.bytes > 4)) {
        const LaneAddresses::Crowding crowding = lanes.crowding();
        taken =
            passes_of_swap_loop * crowding.in_bank + card_.shared_retry_cycles * (crowding.at_address - 1);
        passes.least = passes_of_swap_loop;
        latency *= 2 * crowding.at_address;
    } else if (access.direction == Direction::atomic && !context.adds_one && context.address_varies) {
        taken = lanes.crowding().in_bank;
    }
    note_transactions(tally, lanes, taken, passes.least * share);
    tally.demand[wavefronts] += taken;
    tally.excess[wavefronts] += taken - passes.least * share;
    tally.excess[busy_cycles] += taken - passes.least * share;
    return {taken, Cycles{} + latency + taken, share};
}

AccessCosts::Cost AccessCosts::of_global(const machine::Access& access, const AccessContext& context,
                                         AccessTally& tally) {
    const bool is_atomic = access.direction == Direction::atomic;
    // The assembler has a warp combine its integers first, if it knows that they go to one address.
    const bool is_combined =
        is_atomic && !context.address_varies && !context.facts.is_real && access.bytes == 4;
    machine::PerLane<std::uint64_t> addresses = *access.offsets;
    for (std::uint64_t& address : addresses) address += access.region->address;
    const machine::Mask mask = is_combined ? access.lanes & -access.lanes : access.lanes;
    const LaneAddresses lanes{addresses, mask, access.bytes};
    Request request;
    for (const int lane : machine::Lanes(mask)) request.add(addresses[lane], access.bytes);

    const int least_sectors = (request.bytes() + sector_bytes - 1) / sector_bytes;
    const int sectors = request.sectors();
    note_transactions(tally, lanes, sectors, least_sectors);
    tally.is_irregular = tally.is_irregular || (sectors > 2 * least_sectors && !lanes.stride());
    const int turns =
        is_atomic ? queues_.add(tally, {*access.offsets, mask, access.bytes}, context.facts.is_real) : 0;
    // The store into shared memory pays for an asynchronous copy's passes.
    const Passes passes =
        access.via == Via::async_copy || is_atomic ? Passes{} : passes_of(access, lanes, false);
    const Cost cost = through_caches(tally, *access.warp, request, passes, context.facts.bypasses_l1, turns);
    if (access.region->host_visible() && access.region->kind != machine::Region::Kind::managed)
        tally.demand[link_bytes] += cost.latency.warm < card_.l2_latency_cycles ? 0 : sectors * sector_bytes;
    return cost;
}

// The threads' words lie side by side, so that a warp that uses one index touches one line.
AccessCosts::Cost AccessCosts::of(const machine::LocalAccess& access, AccessTally& tally) {
    const std::uint64_t warp = std::uint64_t{access.warp->number()} << 32;
    const std::uint64_t first_row = access.warp->frame().base + access.variable->row.index;
    Request request;
    for (const int lane : machine::Lanes(access.lanes)) {
        for (int byte = 0; byte < access.bytes; byte += 4)
            request.add(warp + (first_row + ((*access.offsets)[lane] + byte) / 4) * line_bytes + 4 * lane, 4);
    }
    tally.requests += 1;
    tally.requested_bytes += request.bytes();
    const int words = (access.bytes + 3) / 4;
    return through_caches(tally, *access.warp, request, {words, words}, false);
}

AccessCosts::Cost AccessCosts::through_caches(AccessTally& tally, const machine::Warp& warp,
                                              const Request& request, Passes passes, bool bypasses_l1,
                                              int turns) {
    const double taken =
        std::max(passes.taken, (request.lines() + lines_looked_up_at_once - 1) / lines_looked_up_at_once);
    const double excess = taken - std::max(passes.least, 1);
    tally.demand[wavefronts] += taken;
    tally.excess[wavefronts] += excess;
    tally.excess[busy_cycles] += excess;

    const BlockMemory::Served served = memory_.access(tally, warp.number(), request, bypasses_l1);
    const bool loads = tally.direction == Direction::load;
    const auto add = [&](Quantity quantity, double amount, double unit) {
        tally.demand[quantity] += amount;
        tally.excess[quantity] += amount - request.bytes() / unit;
    };
    add(loads ? l2_reads : l2_writes, turns > served.sectors ? turns : served.requests, line_bytes);
    add(loads ? l2_read_sectors : l2_write_sectors, std::max(turns, served.sectors), sector_bytes);

    const double delay = taken + served.sectors;
    if (served.level == BlockMemory::Level::l1) return {taken, Cycles{} + card_.l1_latency_cycles + delay};
    const double cold =
        served.level == BlockMemory::Level::dram ? card_.memory_latency_cycles : card_.l2_latency_cycles;
    return {taken, Cycles{card_.l2_latency_cycles, cold} + delay};
}

}  // namespace warpbook::simulator::estimate
