// expect: race
// cause: race/missing-barrier
// No barrier lies between the atomics on the shared bins and their being read.
#include <cuda_runtime.h>

__global__ void histogram(int* data) {
    __shared__ int bins[4];
    if (threadIdx.x < 4) bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[threadIdx.x % 4], 1);  // <-- here
#ifdef FIXED
    __syncthreads();
#endif
    if (threadIdx.x < 4) data[threadIdx.x] = bins[threadIdx.x];  // <-- here
}

int main() {
    int* data;
    cudaMalloc(&data, 64 * sizeof(int));
    cudaMemset(data, 0, 64 * sizeof(int));
    histogram<<<1, 64>>>(data);
    cudaFree(data);
}
