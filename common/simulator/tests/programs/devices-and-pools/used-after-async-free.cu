// expect: use-after-free
// cause: use-after-free/memory
// The free is taken to wait for the end of the program.
// says: must be issued after the last work
#include <cuda_runtime.h>

__global__ void fill(int* data, int value) {
    data[threadIdx.x] = value;  // <-- here
}

int main() {
    int* data;
    cudaMallocAsync(&data, 32 * sizeof(int), nullptr);
#ifndef FIXED
    cudaFreeAsync(data, nullptr);
#endif
    fill<<<1, 32>>>(data, 1);
#ifdef FIXED
    cudaFreeAsync(data, nullptr);
#endif
    return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
