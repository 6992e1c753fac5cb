// expect: race
// cause: race/between-blocks
// The last block to finish reads the others' results, but nothing orders those before the counter.
// says: __threadfence()
#include <cuda_runtime.h>

__device__ unsigned finished;

__global__ void sum(int* partial) {
    partial[blockIdx.x] = blockIdx.x + 1;  // <-- here
#ifdef FIXED
    __threadfence();
#endif
    if (atomicAdd(&finished, 1) + 1 < gridDim.x) return;
    for (unsigned b = 0; b < gridDim.x; ++b) partial[63] += partial[b];  // <-- here
}

int main() {
    int* data;
    cudaMalloc(&data, 64 * sizeof(int));
    cudaMemset(data, 0, 64 * sizeof(int));
    sum<<<4, 1>>>(data);
    cudaFree(data);
}
