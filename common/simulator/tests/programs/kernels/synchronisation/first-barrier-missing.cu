// expect: race
// cause: race/missing-barrier
// One warp reads what another has yet to write, which at first looks like an uninitialised read.
// says: __syncthreads()
#include <cuda_runtime.h>

__global__ void swap_warps(int* data) {
    __shared__ int tile[64];
    tile[threadIdx.x] = data[threadIdx.x];  // <-- here
#ifdef FIXED
    __syncthreads();
#endif
    data[threadIdx.x] = 2 * tile[threadIdx.x ^ 32];  // <-- here
}

int main() {
    int* data;
    cudaMalloc(&data, 64 * sizeof(int));
    cudaMemset(data, 0, 64 * sizeof(int));
    swap_warps<<<1, 64>>>(data);
    cudaFree(data);
}
