// expect: assert
// cause: assert/kernel
// The kernel asserts what holds for all threads but the last.
// says: thread 50 of block 0
#include <cuda_runtime.h>
#include <cassert>

__global__ void guarded(int* data, unsigned n) {
    assert(threadIdx.x < n);  // <-- here
    data[threadIdx.x] = 1;
}

int main() {
    int* data;
    cudaMalloc(&data, 64 * sizeof(int));
    cudaMemset(data, 0, 64 * sizeof(int));
#ifdef FIXED
    guarded<<<1, 50>>>(data, 50);
#else
    guarded<<<1, 51>>>(data, 50);
#endif
    cudaFree(data);
}
