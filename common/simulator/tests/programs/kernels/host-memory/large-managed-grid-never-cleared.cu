// expect: uninitialized
// cause: uninitialized/global-memory
// Charge is added to a managed grid of 160 MiB that nothing has cleared.
#include <cuda_runtime.h>

constexpr size_t CELLS = 40u << 20, STEP = CELLS / 256;

__global__ void deposit(float* grid) {
    grid[threadIdx.x * STEP] += 1.5f;  // <-- here
}

int main() {
    float* grid;
    cudaMallocManaged(&grid, CELLS * sizeof(float));
#ifdef FIXED
    cudaMemset(grid, 0, CELLS * sizeof(float));
#endif
    deposit<<<1, 256>>>(grid);
    cudaDeviceSynchronize();
    int wrong = 0;
    for (size_t i = 0; i < 256; ++i) wrong += grid[i * STEP] != 1.5f;
    cudaFree(grid);
    return wrong != 0;
}
