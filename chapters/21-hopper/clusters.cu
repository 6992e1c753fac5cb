// Count 16-bit values. The 65,536 bins do not fit in one block's shared memory, so a cluster of blocks keeps
// them: each block has a slice.
#include <cooperative_groups.h>

#include <algorithm>

#include "cuda_check.hpp"
#include "exercises.hpp"

namespace cg = cooperative_groups;

constexpr int threads = 1024;
constexpr int cluster_blocks = 2;
constexpr int slice_bins = bin_count / cluster_blocks;
constexpr int most_clusters = 64;
constexpr int fewest_values = 1 << 17;  // For a cluster, to make its bins worthwhile.

__global__ void __cluster_dims__(cluster_blocks)
    count_kernel(const unsigned short* values, unsigned* bins, int n) {
    extern __shared__ unsigned slice[];
    const cg::cluster_group cluster = cg::this_cluster();
    for (int bin = threadIdx.x; bin < slice_bins; bin += threads) {
        slice[bin] = 0;
    }

    // TODO: count this thread's share of the values, each in the slice of the block that has its bin.
    // TODO: let the blocks wait for each other where they must.

    for (int bin = threadIdx.x; bin < slice_bins; bin += threads) {
        if (slice[bin] > 0) {
            atomicAdd(&bins[cluster.block_rank() * slice_bins + bin], slice[bin]);
        }
    }
}

void clusters(const unsigned short* values, unsigned* bins, int n) {
    constexpr int bytes = slice_bins * sizeof(unsigned);
    CUDA_CHECK(cudaFuncSetAttribute(count_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    CUDA_CHECK(cudaMemset(bins, 0, bin_count * sizeof(unsigned)));
    const int cluster_count = std::min(n / fewest_values + 1, most_clusters);
    count_kernel<<<cluster_count * cluster_blocks, threads, bytes>>>(values, bins, n);
    CUDA_CHECK(cudaGetLastError());
}
