#include "simulator/runtime/memory/pools.hpp"

#include <algorithm>

namespace warpbook::simulator::runtime {
namespace {

constexpr std::uintptr_t first_pool_handle = 0x5900'0000'0000'0000;
constexpr std::uint64_t pool_chunk = 32 << 20;

std::uint64_t in_whole_chunks(std::uint64_t bytes) {
    return (bytes + pool_chunk - 1) / pool_chunk * pool_chunk;
}

}  // namespace

void Pool::trim(std::uint64_t kept) {
    if (kept < reserved.now) reserved.set(in_whole_chunks(std::max(kept, allocated)));
}

void Pool::trim_to_threshold() {
    trim(release_threshold / pool_chunk * pool_chunk);
}

Pools::Pools() {
    for (int device = 0; device < machine::device_count; ++device) make_current(create(device));
}

void Pools::destroy(Pool& pool) {
    pool.destroyed = true;
    pool.release_threshold = 0;
    if (current_[pool.device] == &pool) make_current(default_of(pool.device));
}

cudaMemPool_t Pools::handle_of(const Pool& pool) const {
    const auto found = std::ranges::find(pools_, &pool, [](const Pool& each) { return &each; });
    return reinterpret_cast<cudaMemPool_t>(first_pool_handle + (found - pools_.begin()));
}

Pool* Pools::pool(cudaMemPool_t handle) {
    const std::uintptr_t number = reinterpret_cast<std::uintptr_t>(handle) - first_pool_handle;
    return number < pools_.size() ? &pools_[number] : nullptr;
}

void Pools::add_allocation(Pool& pool, const machine::Region& region, bool to_graph) {
    allocations_[&region] = {&pool, to_graph};
    if (to_graph) return;
    pool.allocated += region.allocation_bytes;
    pool.used.set(pool.used.now + region.allocation_bytes);
    pool.reserved.set(std::max(pool.reserved.now, in_whole_chunks(pool.allocated)));
}

void Pools::remove_allocation(const machine::Region& region) {
    const auto allocation = allocations_.find(&region);
    if (allocation == allocations_.end() || allocation->second.to_graph) return;
    Pool& pool = *allocation->second.pool;
    pool.allocated -= region.allocation_bytes;
    if (region.freed_in_stream) {
        pool.used.now -= region.allocation_bytes;
    } else {
        pool.trim_to_threshold();
    }
    allocations_.erase(allocation);
}

const Pool* Pools::source_of(const machine::Region& region) const {
    const auto allocation = allocations_.find(&region);
    return allocation == allocations_.end() ? nullptr : allocation->second.pool;
}

bool Pools::is_of_graph(const machine::Region& region) const {
    const auto allocation = allocations_.find(&region);
    return allocation != allocations_.end() && allocation->second.to_graph;
}

std::uint64_t Pools::idle_bytes(int device) const {
    std::uint64_t bytes = 0;
    for (const Pool& pool : pools_) bytes += pool.device == device ? pool.reserved.now - pool.allocated : 0;
    return bytes;
}

void Pools::host_waited() {
    for (Pool& pool : pools_) pool.trim_to_threshold();
}

}  // namespace warpbook::simulator::runtime
