// Copy a matrix with the tensor memory accelerator. A block is one thread, which takes several tiles through
// shared memory, one after the other.
#include "cuda_check.hpp"
#include "exercises.hpp"
#include "tma.hpp"

constexpr int tile_rows = 8;
constexpr int tile_columns = 256;
constexpr int tiles_per_block = 2;  // One below the other.

__global__ void copy_kernel(const __grid_constant__ CUtensorMap in, const __grid_constant__ CUtensorMap out) {
    __shared__ alignas(128) float tile[tile_rows][tile_columns];
    __shared__ Barrier arrived;
    arrived.init(1);

    for (int turn = 0; turn < tiles_per_block; ++turn) {
        const int row = (blockIdx.y * tiles_per_block + turn) * tile_rows;
        const int column = blockIdx.x * tile_columns;
        arrived.arrive_and_expect(sizeof tile);
        load_tile(tile, in, {row, column}, arrived);
        arrived.wait(turn);
        store_tile(out, {row, column}, tile);
        wait_for_stores();
    }
}

void tma_copy(const float* in, float* out, int rows, int columns) {
    constexpr Sides tile{tile_rows, tile_columns};
    constexpr int block_rows = tiles_per_block * tile_rows;
    const dim3 grid((columns + tile_columns - 1) / tile_columns, (rows + block_rows - 1) / block_rows);
    copy_kernel<<<grid, 1>>>(tensor_map(in, {rows, columns}, tile), tensor_map(out, {rows, columns}, tile));
    CUDA_CHECK(cudaGetLastError());
}
