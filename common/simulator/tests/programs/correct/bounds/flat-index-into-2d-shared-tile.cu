// expect: none
// Nothing is wrong: a 2D shared tile is filled and cleared through a pointer to its first element, and read
// by row and column.
#include <cuda_runtime.h>

constexpr int ROWS = 6, COLUMNS = 10, CELLS = ROWS * COLUMNS;

__device__ void clear(int* cells, int count) {
    for (int i = threadIdx.x; i < count; i += blockDim.x) cells[i] = 0;
}

__global__ void columnSums(int* out) {
    __shared__ int tile[ROWS][COLUMNS];
    clear(reinterpret_cast<int*>(tile), CELLS);
    __syncthreads();
    int* flat = &tile[0][0];
    for (int i = threadIdx.x; i < CELLS; i += blockDim.x) flat[i] += i;
    __syncthreads();
    if (threadIdx.x >= COLUMNS) return;
    int sum = 0;
    for (int r = 0; r < ROWS; ++r) sum += tile[r][threadIdx.x];
    out[threadIdx.x] = sum + (&tile[0][0])[CELLS - 1 - threadIdx.x];
}

int main() {
    int *dOut, got[COLUMNS];
    cudaMalloc(&dOut, sizeof(got));
    columnSums<<<1, 32>>>(dOut);
    cudaMemcpy(got, dOut, sizeof(got), cudaMemcpyDeviceToHost);
    cudaFree(dOut);
    for (int c = 0; c < COLUMNS; ++c)
        if (got[c] != 150 + ROWS * c + CELLS - 1 - c) return 1;
    return 0;
}
