// expect: race
// cause: race/missing-acquire
// The block that happens to get the lock first does not fence after taking it.
#include <cuda_runtime.h>

__global__ void kernel(int* data) {
    while (atomicCAS(&data[0], 0, 1) != 0) {
    }
#ifndef FIXED
    if (blockIdx.x != 0)
#endif
        __threadfence();
    data[1] += 1;  // <-- here
    __threadfence();
    atomicExch(&data[0], 0);
}

int main() {
    int* data;
    cudaMalloc(&data, 1024 * sizeof(int));
    cudaMemset(data, 0, 1024 * sizeof(int));
    kernel<<<2, 1>>>(data);
    cudaFree(data);
}
