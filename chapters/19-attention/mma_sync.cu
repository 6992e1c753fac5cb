// C = A·Bᵀ with ldmatrix and mma.sync, from swizzled tiles that cause no bank conflicts.
#include "cuda_check.hpp"
#include "exercises.hpp"
#include "tensor_core.hpp"

// A block's 128 × 128 tile of C is shared among 2 × 4 warps. Each has 4 × 4 pieces of 16 × 8.
constexpr int threads = 256;
constexpr int tile_size = 128;
constexpr int pieces = 4;
constexpr int depth = 64;
constexpr int chunk = 8;  // Halves in 16 bytes.
constexpr int chunks_in_row = depth / chunk;

using Tile = int4[tile_size][chunks_in_row];

// Where a chunk of a row is kept.
__device__ int4* place_of(Tile& tile, int row, int chunk_in_row) {
    return &tile[row][chunk_in_row];  // TODO: once the result is right, swizzle.
}

// The block copies the part of a matrix that starts at (top, left). What lies beyond the matrix becomes 0.
__device__ void load_tile(Tile& tile, const __half* matrix, int rows, int k, int top, int left) {
#pragma unroll
    for (int first = 0; first < tile_size * chunks_in_row; first += threads) {
        const int y = (first + threadIdx.x) / chunks_in_row;
        const int x = (first + threadIdx.x) % chunks_in_row;
        const int column = left + x * chunk;
        const bool exists = top + y < rows && column < k;
        *place_of(tile, y, x) =
            exists ? *reinterpret_cast<const int4*>(&matrix[(top + y) * k + column]) : int4{};
    }
}

__global__ void product_kernel(const __half* a, const __half* b, __half* c, int m, int n, int k) {
    __shared__ Tile a_tile;
    __shared__ Tile b_tile;
    const int top = blockIdx.y * tile_size;
    const int left = blockIdx.x * tile_size;
    const int lane = threadIdx.x % 32;
    const int warp = threadIdx.x / 32;
    const int warp_top = warp / 4 * pieces * 16;
    const int warp_left = warp % 4 * pieces * 8;

    float sums[pieces][pieces][4] = {};
    for (int start = 0; start < k; start += depth) {
        load_tile(a_tile, a, m, k, top, start);
        load_tile(b_tile, b, n, k, left, start);
        __syncthreads();
        for (int step = 0; step < depth / 16; ++step) {
            // TODO: load four squares of 16 × 16 from A's tile and two from B's, and make the 16 products.
        }
        __syncthreads();
    }

#pragma unroll
    for (int y = 0; y < pieces; ++y) {
#pragma unroll
        for (int x = 0; x < pieces; ++x) {
            // TODO: store this lane's four elements of sums[y][x], if they lie in C.
        }
    }
}

void mma_sync(const __half* a, const __half* b, __half* c, int m, int n, int k) {
    const dim3 grid((n + tile_size - 1) / tile_size, (m + tile_size - 1) / tile_size);
    product_kernel<<<grid, threads>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
