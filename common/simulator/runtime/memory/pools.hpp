// The pools behind cudaMallocAsync. They keep accounts only: no address is ever handed out twice, so that a
// use after a free is always seen.
#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <deque>
#include <map>

#include "simulator/machine/memory/memory.hpp"

namespace warpbook::simulator::runtime {

// A number of bytes, and the most that it has been.
struct ByteCount {
    std::uint64_t now = 0;
    std::uint64_t high = 0;

    void set(std::uint64_t bytes) { high = std::max(high, now = bytes); }
};

struct Pool {
    int device = 0;
    machine::HostStack created_at{};
    bool destroyed = false;
    std::uint64_t most_bytes = ~0ULL;
    std::uint64_t release_threshold = 0;
    std::uint64_t allocated = 0;
    ByteCount used{};  // As a GPU reports it: cudaFree takes nothing off.
    ByteCount reserved{};
    std::array<bool, machine::device_count> open_to{};  // Besides its own device.
    std::map<cudaMemPoolAttr, int> reuse{{cudaMemPoolReuseFollowEventDependencies, 1},
                                         {cudaMemPoolReuseAllowOpportunistic, 1},
                                         {cudaMemPoolReuseAllowInternalDependencies, 1}};

    // Gives back what is unused beyond so many bytes.
    void trim(std::uint64_t kept);
    void trim_to_threshold();
};

class Pools {
public:
    Pools();

    Pool& create(int device) { return pools_.emplace_back(Pool{device}); }
    void destroy(Pool& pool);
    Pool& default_of(int device) { return pools_[device]; }
    Pool& current(int device) { return *current_[device]; }
    void make_current(Pool& pool) { current_[pool.device] = &pool; }

    // A handle is a number, so that a stray one is recognised. Null if it is none of ours.
    cudaMemPool_t handle_of(const Pool& pool) const;
    Pool* pool(cudaMemPool_t handle);

    // A graph's allocation takes its pool's settings, and stays out of its accounts.
    void add_allocation(Pool& pool, const machine::Region& region, bool to_graph);
    void remove_allocation(const machine::Region& region);
    // Null for memory that is not stream-ordered.
    const Pool* source_of(const machine::Region& region) const;
    bool is_of_graph(const machine::Region& region) const;

    // What the device's pools hold without using it.
    std::uint64_t idle_bytes(int device) const;
    void host_waited();

private:
    struct Allocation {
        Pool* pool;
        bool to_graph;
    };

    std::deque<Pool> pools_;
    std::array<Pool*, machine::device_count> current_{};
    std::map<const machine::Region*, Allocation> allocations_;
};

}  // namespace warpbook::simulator::runtime
