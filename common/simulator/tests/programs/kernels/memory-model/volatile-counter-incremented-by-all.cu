// expect: race
// cause: race/volatile-update
// volatile does not make an increment atomic, so threads that count at the same time lose updates.
#include <cuda_runtime.h>

__global__ void countMultiples(volatile int* count, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n || i % 3 != 0) return;
#ifdef FIXED
    atomicAdd(const_cast<int*>(count), 1);
#else
    *count = *count + 1;  // <-- here
#endif
}

int main() {
    const int n = 900;
    int *dCount, got = 0;
    cudaMalloc(&dCount, sizeof(int));
    cudaMemset(dCount, 0, sizeof(int));
    countMultiples<<<8, 128>>>(dCount, n);
    cudaMemcpy(&got, dCount, sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dCount);
    return got == n / 3 ? 0 : 1;
}
