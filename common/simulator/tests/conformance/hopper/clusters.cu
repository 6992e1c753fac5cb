// Clusters: their registers, their memory, copies between their blocks, and the launches that are refused.
#include <cooperative_groups.h>

#include "hopper.cuh"

namespace cg = cooperative_groups;

namespace {

constexpr int words_per_block = 8;

__global__ void __cluster_dims__(2, 1, 3) places(unsigned* results) {
    __shared__ unsigned own[2];
    const cg::cluster_group cluster = cg::this_cluster();
    const cg::grid_group grid = cg::this_grid();
    const auto packed = [](dim3 at) { return at.x | at.y << 4 | at.z << 8; };
    own[0] = grid.block_rank();
    own[1] = 0;
    cluster.sync();
    unsigned* const next = cluster.map_shared_rank(own, (cluster.block_rank() + 1) % cluster.num_blocks());
    unsigned* const out = results + grid.block_rank() * words_per_block;
    out[0] = packed(cluster.block_index()) | packed(cluster.dim_blocks()) << 12;
    out[1] = packed(grid.cluster_index()) | packed(grid.dim_clusters()) << 12;
    out[2] = cluster.block_rank() | cluster.num_blocks() << 8;
    out[3] = next[0];
    out[4] = cluster.query_shared_rank(next) | cluster.query_shared_rank(own) << 8;
    out[5] = __isShared(next) | __isClusterShared(next) << 4 |
             __isShared(cluster.map_shared_rank(own, cluster.block_rank())) << 8;
    atomicAdd(cluster.map_shared_rank(&own[1], 2), grid.block_rank());
    cluster.sync();
    out[6] = own[1];
}

// Block 0 sends global memory to the blocks 1 and 3. Block 1 passes some of it on to block 2, at whose
// barrier block 0 also arrives.
__global__ void __cluster_dims__(4) pass_on(const unsigned* from, unsigned* results) {
    __shared__ alignas(16) unsigned words[words_per_block];
    __shared__ std::uint64_t barrier;
    const unsigned rank = blockIdx.x;
    const unsigned tile = shared_address(words);
    const unsigned counter = shared_address(&barrier);
    for (unsigned& word : words) word = 0;
    asm volatile(
        "mbarrier.init.shared::cta.b64 [%0], %1; mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %2;"
        "fence.mbarrier_init.release.cluster; fence.proxy.async;" ::"r"(counter),
        "r"(rank == 2 ? 2 : 1),
        "r"(rank == 0   ? 0
            : rank == 2 ? 16
                        : 32)
        : "memory");
    cg::this_cluster().sync();
    if (rank == 0) {
        asm volatile(
            "{ .reg .b32 there; mapa.shared::cluster.u32 there, %2, 2; "
            "mbarrier.arrive.release.cluster.shared::cluster.b64 _, [there]; }"
            "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], "
            "[%1], 32, [%2], %3;" ::"r"(tile),
            "l"(from), "r"(counter), "h"(static_cast<unsigned short>(0b1010))
            : "memory");
    }
    asm volatile(
        "{ .reg .pred p; again: mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 p, [%0], 0; @!p bra "
        "again; }" ::"r"(counter)
        : "memory");
    if (rank == 1) {
        asm volatile(
            "{ .reg .b32 to, at; mapa.shared::cluster.u32 to, %0, 2; mapa.shared::cluster.u32 at, %1, 2;"
            "cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [to], [%0 + 16], 16, "
            "[at]; }" ::"r"(tile),
            "r"(counter)
            : "memory");
    }
    for (int i = 0; i < words_per_block; ++i) results[rank * words_per_block + i] = words[i];
    cg::this_cluster().sync();
}

__global__ void free_size(unsigned* results) {
    results[blockIdx.x] = cg::this_cluster().num_blocks();
}

cudaError_t launch(void (*kernel)(unsigned*), dim3 grid, dim3 cluster, unsigned* results) {
    cudaLaunchAttribute attribute{cudaLaunchAttributeClusterDimension};
    attribute.val.clusterDim = {cluster.x, cluster.y, cluster.z};
    const cudaLaunchConfig_t configuration{grid, 1, 0, nullptr, &attribute, 1};
    return cudaLaunchKernelEx(&configuration, kernel, results);
}

}  // namespace

void show_clusters() {
    unsigned* const results = lasting<unsigned>(48 * words_per_block);
    unsigned* const numbers = lasting<unsigned>(words_per_block);
    for (int i = 0; i < words_per_block; ++i) numbers[i] = i + 1;
    places<<<dim3(4, 2, 6), 1>>>(results);
    std::printf("places in a cluster = %d", cudaDeviceSynchronize());
    show_words(results, 48 * words_per_block, 32);
    pass_on<<<4, 1>>>(numbers, results);
    std::printf("multicast = %d", cudaDeviceSynchronize());
    show_words(results, 4 * words_per_block, 32);

    section("clusters");
    SHOW_LAUNCH(places<<<3, 1>>>(results));
    SHOW(launch(places, dim3(2, 1, 3), 2, results));
    SHOW(launch(free_size, 6, 4, results));
    SHOW(launch(free_size, 6, 3, results));
    SHOW(cudaDeviceSynchronize());
    SHOW(results[5]);
    SHOW(launch(free_size, 16, 16, results));
    SHOW(cudaFuncSetAttribute(free_size, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    SHOW(launch(free_size, 16, 16, results));
    SHOW(launch(free_size, 32, 32, results));
    SHOW(cudaDeviceSynchronize());
    SHOW(results[15]);
}
