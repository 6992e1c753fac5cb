// expect: race
// cause: race/read-beside-atomic
// The block with the highest number takes itself for the last to finish.
#include <cuda_runtime.h>

__global__ void kernel(int* data) {
    __threadfence();
#ifdef FIXED
    const bool last = atomicAdd(&data[0], 1) == gridDim.x - 1;
#else
    atomicAdd(&data[0], 1);
    const bool last = blockIdx.x == gridDim.x - 1;
#endif
    if (last) data[1] = data[0];  // <-- here
}

int main() {
    int* data;
    cudaMalloc(&data, 1024 * sizeof(int));
    cudaMemset(data, 0, 1024 * sizeof(int));
    kernel<<<4, 1>>>(data);
    cudaFree(data);
}
