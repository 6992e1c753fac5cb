// expect: race
// cause: race/volatile-lock
// Each block waits until the lock is 0 and then sets it, so two can get in together. The fences do not help.
#include <cuda_runtime.h>

__device__ int lock;

__global__ void add(int* total) {
#ifdef FIXED
    while (atomicCAS(&lock, 0, 1) != 0) continue;
#else
    while (*static_cast<volatile int*>(&lock) != 0) continue;
    *static_cast<volatile int*>(&lock) = 1;  // <-- here
#endif
    __threadfence();
    *total += 1;
    __threadfence();
    *static_cast<volatile int*>(&lock) = 0;
}

int main() {
    int* total;
    cudaMalloc(&total, sizeof(int));
    cudaMemset(total, 0, sizeof(int));
    add<<<4, 1>>>(total);
    cudaFree(total);
}
