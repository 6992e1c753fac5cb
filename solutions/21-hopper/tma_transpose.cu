// Transpose a matrix. Let the tensor memory accelerator make every access to global memory, so that the
// kernel needs no bounds check.
#include "cuda_check.hpp"
#include "exercises.hpp"
#include "tma.hpp"

constexpr int side = 32;
constexpr int threads = 128;

__global__ void transpose_kernel(const __grid_constant__ CUtensorMap in,
                                 const __grid_constant__ CUtensorMap out) {
    __shared__ alignas(128) float tile[side][side];
    __shared__ alignas(128) float turned[side][side];
    __shared__ Barrier arrived;
    const int top = blockIdx.y * side;
    const int left = blockIdx.x * side;
    if (threadIdx.x == 0) {
        arrived.init(1);
        arrived.arrive_and_expect(sizeof tile);
        load_tile(tile, in, {top, left}, arrived);
    }
    __syncthreads();
    arrived.wait(0);

    // These tiles cannot be padded. So a warp takes a diagonal, which has every bank once in both of them.
    const int row = threadIdx.x % side;
    for (int diagonal = threadIdx.x / side; diagonal < side; diagonal += threads / side) {
        const int column = (row + diagonal) % side;
        turned[column][row] = tile[row][column];
    }
    proxy_fence();
    __syncthreads();

    if (threadIdx.x == 0) {
        store_tile(out, {left, top}, turned);
        wait_for_stores();
    }
}

void tma_transpose(const float* in, float* out, int rows, int columns) {
    const dim3 grid((columns + side - 1) / side, (rows + side - 1) / side);
    transpose_kernel<<<grid, threads>>>(tensor_map(in, {rows, columns}, {side, side}),
                                        tensor_map(out, {columns, rows}, {side, side}));
    CUDA_CHECK(cudaGetLastError());
}
