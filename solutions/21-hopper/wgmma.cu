// C = A·Bᵀ with wgmma. A block has 128 × 128 of C, and each of its two warpgroups 64 of those rows. While
// they multiply one pair of tiles, the next pair is on its way.
#include "cuda_check.hpp"
#include "exercises.hpp"
#include "tma.hpp"
#include "warpgroup.hpp"

constexpr int tile_size = 128;
constexpr int depth = 64;
constexpr int threads = 2 * warpgroup_size;
constexpr int stages = 2;

struct Memory {
    SwizzledTile<tile_size> a[stages];
    SwizzledTile<tile_size> b[stages];
    Barrier arrived[stages];
};

__global__ void product_kernel(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
                               __half* c, int m, int n, int k) {
    extern __shared__ Memory shared[];
    Memory& memory = shared[0];
    const int top = blockIdx.y * tile_size;
    const int left = blockIdx.x * tile_size;
    const int own_top = threadIdx.x / warpgroup_size * 64;
    const int turns = (k + depth - 1) / depth;

    const auto start_loads = [&](int turn) {
        if (threadIdx.x == 0 && turn < turns) {
            const int stage = turn % stages;
            memory.arrived[stage].arrive_and_expect(sizeof memory.a[0] + sizeof memory.b[0]);
            load_tile(&memory.a[stage], a, {top, turn * depth}, memory.arrived[stage]);
            load_tile(&memory.b[stage], b, {left, turn * depth}, memory.arrived[stage]);
        }
    };
    if (threadIdx.x < stages) {
        memory.arrived[threadIdx.x].init(1);
    }
    __syncthreads();
    for (int turn = 0; turn < stages; ++turn) {
        start_loads(turn);
    }

    Sums<tile_size> sums = {};
    for (int turn = 0; turn < turns; ++turn) {
        const int stage = turn % stages;
        memory.arrived[stage].wait(turn / stages);
        begin_batch(sums);
#pragma unroll
        for (int column = 0; column < depth; column += 16) {
            start_product(sums, descriptor(&memory.a[stage].at[own_top][column]),
                          descriptor(&memory.b[stage].at[0][column]));
        }
        commit_batch();
        wait_for_batches<0>(sums);
        __syncthreads();  // The other warpgroup has finished with this stage too.
        start_loads(turn + stages);
    }
    store_sums(sums, c, m, n, top + own_top, left);
}

void wgmma(const __half* a, const __half* b, __half* c, int m, int n, int k) {
    CUDA_CHECK(
        cudaFuncSetAttribute(product_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Memory)));
    const CUtensorMap a_map = tensor_map(a, {m, k}, {tile_size, depth}, CU_TENSOR_MAP_SWIZZLE_128B);
    const CUtensorMap b_map = tensor_map(b, {n, k}, {tile_size, depth}, CU_TENSOR_MAP_SWIZZLE_128B);
    const dim3 grid((n + tile_size - 1) / tile_size, (m + tile_size - 1) / tile_size);
    product_kernel<<<grid, threads, sizeof(Memory)>>>(a_map, b_map, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
