// expect: race
// cause: race/missing-barrier
// A barrier for warps 1 and 2 says nothing about what warp 0 wrote.
#include <cuda_runtime.h>

__global__ void kernel(int* data) {
    __shared__ int cells[32];
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    if (warp == 0) cells[lane] = lane;
#ifdef FIXED
    if (warp == 0) asm volatile("bar.arrive 2, 64;");
    if (warp == 1) asm volatile("bar.sync 2, 64;");
#endif
    if (warp != 0) asm volatile("bar.sync 1, 64;");
    if (warp == 2) data[lane] = cells[lane];  // <-- here
}

int main() {
    int* data;
    cudaMalloc(&data, 1024 * sizeof(int));
    cudaMemset(data, 0, 1024 * sizeof(int));
    kernel<<<1, 96>>>(data);
    cudaFree(data);
}
