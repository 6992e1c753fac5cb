// expect: uninitialized
// cause: uninitialized/local-variable
// A local variable gets a value only when the condition holds, and is used either way.
#include <cuda_runtime.h>

__global__ void scale(int* data) {
#ifdef FIXED
    int factor = 1;
#else
    int factor;  // <-- here
#endif
    if (threadIdx.x < 10) factor = 2;                      // <-- here
    data[threadIdx.x] = factor * (data[threadIdx.x] + 1);  // <-- here
}

int main() {
    int* data;
    cudaMalloc(&data, 64 * sizeof(int));
    cudaMemset(data, 0, 64 * sizeof(int));
    scale<<<1, 64>>>(data);
    cudaFree(data);
}
