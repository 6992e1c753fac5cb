// expect: out-of-bounds
// cause: out-of-bounds/past-the-end
// The kernel reads one coefficient more than the constant array has.
// says: taps[4]
#include <cuda_runtime.h>

__constant__ int taps[4] = {1, 2, 3, 4};

__global__ void filter(int* data, int count) {
    for (int k = 0; k < count; ++k) data[threadIdx.x] += taps[k];  // <-- here
}

int main() {
    int* data;
    cudaMalloc(&data, 64 * sizeof(int));
    cudaMemset(data, 0, 64 * sizeof(int));
#ifdef FIXED
    filter<<<1, 64>>>(data, 4);
#else
    filter<<<1, 64>>>(data, 5);
#endif
    cudaFree(data);
}
