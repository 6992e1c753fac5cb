// Scale a matrix. A tile comes and goes by the tensor memory accelerator, and the threads change it in
// between. The barrier is there, and on a GPU the result is nearly always right. Find the mistake all the
// same.
#include "cuda_check.hpp"
#include "exercises.hpp"
#include "tma.hpp"

constexpr int tile_rows = 16;
constexpr int tile_columns = 256;  // One for each thread.

__global__ void scale_kernel(const __grid_constant__ CUtensorMap in, const __grid_constant__ CUtensorMap out,
                             float factor) {
    __shared__ alignas(128) float tile[tile_rows][tile_columns];
    __shared__ Barrier arrived;
    const int top = blockIdx.y * tile_rows;
    const int left = blockIdx.x * tile_columns;
    if (threadIdx.x == 0) {
        arrived.init(1);
        arrived.arrive_and_expect(sizeof tile);
        load_tile(tile, in, {top, left}, arrived);
    }
    __syncthreads();
    arrived.wait(0);

    for (int row = 0; row < tile_rows; ++row) {
        tile[row][threadIdx.x] *= factor;
    }
    __syncthreads();

    if (threadIdx.x == 0) {
        store_tile(out, {top, left}, tile);
        wait_for_stores();
    }
}

void bug_proxy_fence(const float* in, float* out, float factor, int rows, int columns) {
    constexpr Sides tile{tile_rows, tile_columns};
    const dim3 grid((columns + tile_columns - 1) / tile_columns, (rows + tile_rows - 1) / tile_rows);
    scale_kernel<<<grid, tile_columns>>>(tensor_map(in, {rows, columns}, tile),
                                         tensor_map(out, {rows, columns}, tile), factor);
    CUDA_CHECK(cudaGetLastError());
}
