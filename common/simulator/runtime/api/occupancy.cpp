// How many blocks of a kernel fit on a multiprocessor. NVIDIA's headers build the other such calls on these.
#include <utility>

#include "simulator/runtime/launch/launching.hpp"

namespace warpbook::simulator::runtime {
namespace {

// As on a GPU, __launch_bounds__ plays no part.
int resident_blocks(const Call& call, const Kernel& kernel, int threads, std::size_t shared_bytes) {
    call.require(threads > 0, "needs a block of at least one thread");
    if (std::cmp_greater(shared_bytes, most_dynamic_shared_bytes(kernel))) return 0;
    return call.model().resident_blocks_per_multiprocessor(
        threads, shared_bytes + kernel.program->static_shared_bytes(), registers_of(kernel));
}

int blocks_on_device(const Call& call, const LaunchRequest& request) {
    const auto threads = static_cast<int>(request.block.x * request.block.y * request.block.z);
    return call.model().multiprocessors *
           resident_blocks(call, call.kernel(request.host_symbol), threads, request.dynamic_shared_bytes);
}

}  // namespace

WARPBOOK_ENTRY cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, const void* host_symbol, int threads, std::size_t shared_bytes, unsigned) {
    return enter("cudaOccupancyMaxActiveBlocksPerMultiprocessor", [&](Call& call) {
        Kernel& kernel = call.kernel(host_symbol);
        call.out(blocks) = resident_blocks(call, kernel, threads, shared_bytes);
        kernel.occupancy_was_zero = *blocks == 0;
    });
}

WARPBOOK_ENTRY cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* host_symbol,
                                                                         int threads,
                                                                         std::size_t shared_bytes) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, host_symbol, threads, shared_bytes,
                                                                  0);
}

WARPBOOK_ENTRY cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* host_symbol,
                                                          const cudaLaunchConfig_t* configuration) {
    return enter(__func__, [&](Call& call) {
        const LaunchRequest request = request_for(call, configuration, host_symbol, nullptr);
        const std::uint64_t size = machine::volume(cluster_for(call.kernel(host_symbol), request.cluster));
        call.require(size > 0, "needs a cluster of at least one block");
        call.out(clusters) = static_cast<int>(blocks_on_device(call, request) / size);
    });
}

WARPBOOK_ENTRY cudaError_t cudaOccupancyMaxPotentialClusterSize(int* blocks, const void* host_symbol,
                                                                const cudaLaunchConfig_t* configuration) {
    return enter(__func__, [&](Call& call) {
        const LaunchRequest request = request_for(call, configuration, host_symbol, nullptr);
        call.out(blocks) =
            std::min(most_blocks_in_cluster(call.kernel(host_symbol)), blocks_on_device(call, request));
    });
}

WARPBOOK_ENTRY cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(std::size_t* shared_bytes,
                                                                     const void* host_symbol, int blocks,
                                                                     int threads) {
    return enter(__func__, [&](Call& call) {
        const Kernel& kernel = call.kernel(host_symbol);
        call.require(blocks > 0 && blocks <= resident_blocks(call, kernel, threads, 0),
                     "needs a number of blocks that can share a multiprocessor");
        // As on a GPU, the bytes that are reserved for each block are not taken off.
        const std::uint64_t share = call.model().shared_bytes_per_multiprocessor / blocks / 128 * 128;
        call.out(shared_bytes) = std::min<std::uint64_t>(share - kernel.program->static_shared_bytes(),
                                                         most_dynamic_shared_bytes(kernel));
    });
}

}  // namespace warpbook::simulator::runtime
