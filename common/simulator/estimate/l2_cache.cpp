#include "simulator/estimate/l2_cache.hpp"

namespace warpbook::simulator::estimate {
namespace {

using enum Quantity;

constexpr std::size_t most_held_buffers = 64;

}  // namespace

Demand CachedLoad::reaching_dram(const machine::Region* buffer, Demand demand) const {
    const auto found = misses.find(buffer);
    if (found == misses.end()) return demand;
    for (const Quantity quantity : {dram_read_bytes, dram_reads}) demand[quantity] *= found->second.reading;
    for (const Quantity quantity : {dram_write_bytes, dram_writes}) demand[quantity] *= found->second.writing;
    return demand;
}

double L2Cache::share_kept(double bytes) const {
    return std::clamp((1.6 - bytes / usable_bytes_) / 0.5, 0.0, 1.0);
}

// Since its last use, the cache has seen all that is ahead of it, and now sees the launch's other buffers.
double L2Cache::share_held(const machine::Region* buffer, double bytes,
                           std::span<const BufferWork> others) const {
    double passed = others.empty() ? bytes : 0;
    for (const BufferWork& other : others) passed += other.footprint;
    for (const Held& held : held_) {
        if (held.buffer == buffer) return share_kept(passed) * std::min(held.bytes / bytes, 1.0);
        if (std::ranges::count(others, held.buffer, &BufferWork::buffer) == 0) passed += held.bytes;
    }
    return 0;
}

double L2Cache::touch(const machine::Region* buffer, double bytes) {
    const double share = share_held(buffer, bytes, {});
    std::erase_if(held_, [&](const Held& held) { return held.buffer == buffer; });
    held_.insert(held_.begin(), {buffer, bytes});
    if (held_.size() > most_held_buffers) held_.pop_back();
    return share;
}

CachedLoad L2Cache::run(const Workload& workload) {
    double footprint = 0;
    for (const BufferWork& work : workload.buffers) footprint += work.footprint;

    CachedLoad cached{{workload.demand, workload.occupancy}};
    double read = 0;
    double missed = 0;
    for (const BufferWork& work : workload.buffers) {
        const bool is_on_host =
            work.buffer->host_visible() && work.buffer->kind != machine::Region::Kind::managed;
        // Between two uses of a byte come one pass through its buffer, and that share of the other buffers.
        const double passes = 1 + work.repeat_share / std::max(work.first_share, 1e-9);
        const double between = work.footprint + (footprint - work.footprint) / passes;
        const double repeats =
            work.repeat_share * (1 - std::min(usable_bytes_ / std::max(between, 1.0), 1.0));
        const CachedLoad::Misses misses{
            work.first_share * (1 - share_held(work.buffer, work.footprint, workload.buffers)) + repeats,
            work.first_share * (1 - share_kept(footprint)) + repeats};
        cached.misses[work.buffer] = is_on_host ? CachedLoad::Misses{0, 0} : misses;
        cached.load.demand += cached.reaching_dram(work.buffer, work.dram);
        read += work.dram[dram_read_bytes] * (work.first_share + work.repeat_share);
        missed += work.dram[dram_read_bytes] * misses.reading;
    }
    for (const BufferWork& work : workload.buffers) touch(work.buffer, work.footprint);

    cached.coldness = read > 0 ? missed / read : 0;
    Load& load = cached.load;
    load.demand[stall_cycles] = workload.stalls.at(cached.coldness);
    const double warp_cycles = std::max(load.demand[stall_cycles] + load.demand[busy_cycles], 1.0);
    load.mean_block_share = workload.mean_block.at(cached.coldness) / warp_cycles;
    load.longest_block_share = workload.longest_block.at(cached.coldness) / warp_cycles;
    return cached;
}

}  // namespace warpbook::simulator::estimate
