// expect: race
// cause: race/between-blocks
// One warp writes and sets the flag, and only another warp fences.
#include <cuda_runtime.h>

__global__ void kernel(int* data) {
    if (blockIdx.x == 0) {
        if (threadIdx.x == 0) data[1] = 5;
#ifdef FIXED
        __syncthreads();
#endif
        if (threadIdx.x == 32) __threadfence();
        __syncthreads();
        if (threadIdx.x == 0) atomicExch(&data[0], 1);
    } else if (threadIdx.x == 0) {
        while (atomicAdd(&data[0], 0) == 0) {
        }
        data[2] = data[1];  // <-- here
    }
}

int main() {
    int* data;
    cudaMalloc(&data, 1024 * sizeof(int));
    cudaMemset(data, 0, 1024 * sizeof(int));
    kernel<<<2, 64>>>(data);
    cudaFree(data);
}
