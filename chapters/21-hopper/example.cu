// Hopper's four ideas, each in a small kernel. Run it with
//   build/warpbook run -arch=sm_90a chapters/21-hopper/example.cu
#include <cooperative_groups.h>

#include <cstdio>

#include "../cuda_check.hpp"
#include "tma.hpp"
#include "warpgroup.hpp"

namespace cg = cooperative_groups;

constexpr int side = 32;

// Flips the matrix's first tile upside down.
__global__ void flip_kernel(const __grid_constant__ CUtensorMap map) {
    __shared__ alignas(128) float tile[side][side];
    __shared__ Barrier arrived;
    if (threadIdx.x == 0) {
        arrived.init(1);
        arrived.arrive_and_expect(sizeof tile);
        load_tile(tile, map, {0, 0}, arrived);
    }
    __syncthreads();  // The barrier has been initialised.
    arrived.wait(0);  // The tile has come.

    for (int row = 0; row < side / 2; ++row) {
        const float upper = tile[row][threadIdx.x];
        tile[row][threadIdx.x] = tile[side - 1 - row][threadIdx.x];
        tile[side - 1 - row][threadIdx.x] = upper;
    }

    proxy_fence();
    __syncthreads();
    if (threadIdx.x == 0) {
        store_tile(map, {0, 0}, tile);
        wait_for_stores();
    }
}

// Each block reads a number from the shared memory of the next one.
__global__ void __cluster_dims__(4) neighbour_kernel(float* seen) {
    __shared__ float own;
    const cg::cluster_group cluster = cg::this_cluster();
    own = 10.0f * blockIdx.x;
    cluster.sync();  // Every block has started, and has written its number.

    const float* next = cluster.map_shared_rank(&own, (cluster.block_rank() + 1) % cluster.num_blocks());
    seen[blockIdx.x] = *next;
    cluster.sync();  // Nobody needs this block's memory any more.
}

// One warpgroup multiplies the first 64 rows of a tile by all its 128.
__global__ void product_kernel(const __grid_constant__ CUtensorMap map, __half* products) {
    __shared__ SwizzledTile<128> tile;
    __shared__ Barrier arrived;
    if (threadIdx.x == 0) {
        arrived.init(1);
        arrived.arrive_and_expect(sizeof tile);
        load_tile(&tile, map, {0, 0}, arrived);
    }
    __syncthreads();
    arrived.wait(0);

    Sums<128> sums = {};
    begin_batch(sums);
#pragma unroll
    for (int column = 0; column < 64; column += 16) {
        start_product(sums, descriptor(&tile.at[0][column]), descriptor(&tile.at[0][column]));
    }
    commit_batch();
    wait_for_batches<0>(sums);
    store_sums(sums, products, 64, 128, 0, 0);
}

// Thread 0 loads one row after another. Thread 32, in another warp, adds up their first elements.
__global__ void ring_kernel(const __grid_constant__ CUtensorMap map, float* total) {
    constexpr int stages = 2;
    __shared__ alignas(128) float rows[stages][side];
    __shared__ Barrier full[stages];
    __shared__ Barrier empty[stages];
    if (threadIdx.x < stages) {
        full[threadIdx.x].init(1);
        empty[threadIdx.x].init(1);
    }
    __syncthreads();

    if (threadIdx.x == 0) {
        for (int turn = 0; turn < side; ++turn) {
            const int stage = turn % stages;
            empty[stage].wait(turn / stages - 1);
            full[stage].arrive_and_expect(sizeof rows[0]);
            load_tile(rows[stage], map, {turn, 0}, full[stage]);
        }
    } else if (threadIdx.x == 32) {
        float sum = 0.0f;
        for (int turn = 0; turn < side; ++turn) {
            const int stage = turn % stages;
            full[stage].wait(turn / stages);
            sum += rows[stage][0];
            empty[stage].arrive();
        }
        *total = sum;
    }
}

int main() {
    float* matrix = nullptr;
    float* results = nullptr;
    __half* ones = nullptr;
    __half* products = nullptr;
    CUDA_CHECK(cudaMallocManaged(&matrix, side * side * sizeof(float)));
    CUDA_CHECK(cudaMallocManaged(&results, 5 * sizeof(float)));
    CUDA_CHECK(cudaMallocManaged(&ones, 128 * 40 * sizeof(__half)));
    CUDA_CHECK(cudaMallocManaged(&products, 64 * 128 * sizeof(__half)));
    for (int i = 0; i < side * side; ++i) {
        matrix[i] = i / side;
    }
    for (int i = 0; i < 128 * 40; ++i) {
        ones[i] = __float2half(1.0f);
    }

    const CUtensorMap map = tensor_map(matrix, {side, side}, {side, side});
    flip_kernel<<<1, side>>>(map);
    neighbour_kernel<<<4, 1>>>(results);
    // The matrix has only 40 columns. The rest of the tile is filled with zeros.
    const CUtensorMap swizzled = tensor_map(ones, {128, 40}, {128, 64}, CU_TENSOR_MAP_SWIZZLE_128B);
    product_kernel<<<1, warpgroup_size>>>(swizzled, products);
    ring_kernel<<<1, 64>>>(tensor_map(matrix, {side, side}, {1, side}), &results[4]);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());

    std::printf("The first row now holds %g.\n", matrix[0]);
    std::printf("The blocks saw %g, %g, %g and %g.\n", results[0], results[1], results[2], results[3]);
    std::printf("Each product of two rows of ones is %g.\n", __half2float(products[0]));
    std::printf("The first column adds up to %g.\n", results[4]);
    CUDA_CHECK(cudaFree(matrix));
    CUDA_CHECK(cudaFree(results));
    CUDA_CHECK(cudaFree(ones));
    CUDA_CHECK(cudaFree(products));
}
