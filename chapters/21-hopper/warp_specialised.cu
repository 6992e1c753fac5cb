// C = A·Bᵀ with a producer and two consumers. The producer only loads, and the consumers only multiply. A
// block stays on its multiprocessor, and takes one tile of C after another.
#include <algorithm>

#include "cuda_check.hpp"
#include "exercises.hpp"
#include "tma.hpp"
#include "warpgroup.hpp"

constexpr int consumers = 2;
constexpr int threads = (1 + consumers) * warpgroup_size;
constexpr int tile_rows = consumers * 64;
constexpr int tile_columns = 256;
constexpr int depth = 64;
constexpr int stages = 4;

struct Ring {
    SwizzledTile<tile_rows> a[stages];
    SwizzledTile<tile_columns> b[stages];
    Barrier full[stages];   // A phase ends when the stage has been filled.
    Barrier empty[stages];  // A phase ends when both consumers have finished with it.
};

// The tiles of C, numbered row by row.
struct Tiles {
    __device__ int top(int tile) const { return tile / across * tile_rows; }
    __device__ int left(int tile) const { return tile % across * tile_columns; }

    int across;
    int count;
};

// `turn` counts on through all of a block's tiles, so the next tile is loaded while this one is stored.
__device__ void produce(Ring& ring, const CUtensorMap& a, const CUtensorMap& b, Tiles tiles, int k) {
    int turn = 0;
    for (int tile = blockIdx.x; tile < tiles.count; tile += gridDim.x) {
        for (int start = 0; start < k; start += depth, ++turn) {
            const int stage = turn % stages;
            // TODO: wait until the stage is empty, and load the tiles of A and B that begin at column
            // `start`.
        }
    }
}

__device__ void consume(Ring& ring, int own_top, __half* c, Tiles tiles, int m, int n, int k) {
    int turn = 0;
    for (int tile = blockIdx.x; tile < tiles.count; tile += gridDim.x) {
        Sums<tile_columns> sums = {};
        for (int start = 0; start < k; start += depth, ++turn) {
            const int stage = turn % stages;
            // TODO: wait until the stage is full, and add its product to the sums.
            // TODO: let one thread of the warpgroup release the stage.
        }
        store_sums(sums, c, m, n, tiles.top(tile) + own_top, tiles.left(tile));
    }
}

__global__ void __launch_bounds__(threads, 1)
    product_kernel(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b, __half* c,
                   Tiles tiles, int m, int n, int k) {
    extern __shared__ Ring shared[];
    Ring& ring = shared[0];
    if (threadIdx.x < stages) {
        ring.full[threadIdx.x].init(1);
        ring.empty[threadIdx.x].init(consumers);
    }
    __syncthreads();

    const int warpgroup = threadIdx.x / warpgroup_size;
    if (warpgroup == 0) {
        give_up_registers<40>();
        if (threadIdx.x == 0) {
            produce(ring, a, b, tiles, k);
        }
    } else {
        take_registers<232>();
        consume(ring, (warpgroup - 1) * 64, c, tiles, m, n, k);
    }
}

void warp_specialised(const __half* a, const __half* b, __half* c, int m, int n, int k) {
    int device = 0;
    int multiprocessors = 0;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    CUDA_CHECK(
        cudaFuncSetAttribute(product_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Ring)));
    const CUtensorMap a_map = tensor_map(a, {m, k}, {tile_rows, depth}, CU_TENSOR_MAP_SWIZZLE_128B);
    const CUtensorMap b_map = tensor_map(b, {n, k}, {tile_columns, depth}, CU_TENSOR_MAP_SWIZZLE_128B);
    const int across = (n + tile_columns - 1) / tile_columns;
    const Tiles tiles{across, across * ((m + tile_rows - 1) / tile_rows)};
    const int blocks = std::min(tiles.count, multiprocessors);
    product_kernel<<<blocks, threads, sizeof(Ring)>>>(a_map, b_map, c, tiles, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
