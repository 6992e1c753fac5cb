// expect: timeout
// cause: timeout/kernel
// The stride is blockIdx where gridDim was meant, so block 0 never moves on.
#include <cuda_runtime.h>

__global__ void fill(int* data, int n) {
#ifdef FIXED
    const int stride = gridDim.x * blockDim.x;
#else
    const int stride = blockIdx.x * blockDim.x;
#endif
    for (int i = threadIdx.x; i < n; i += stride) {  // <-- here
        if (i == 40) data[i] = 1;
    }
}

int main() {
    int* data;
    cudaMalloc(&data, 64 * sizeof(int));
    cudaMemset(data, 0, 64 * sizeof(int));
    fill<<<1, 32>>>(data, 64);
    cudaFree(data);
}
