// expect: race
// cause: race/volatile-overwritten
// Each block tests the volatile maximum and then raises it, and another may come between.
#include <cuda_runtime.h>

__global__ void kernel(int* data) {
    const int mine = blockIdx.x + 1;
#ifdef FIXED
    atomicMax(data, mine);
#else
    volatile int* largest = data;
    if (mine > *largest) *largest = mine;  // <-- here
#endif
}

int main() {
    int* data;
    cudaMalloc(&data, 1024 * sizeof(int));
    cudaMemset(data, 0, 1024 * sizeof(int));
    kernel<<<4, 1>>>(data);
    cudaFree(data);
}
