// expect: leak
// cause: leak/device-memory
// The pool is taken to take its memory back by itself.
// says: needs its cudaFreeAsync
#include <cuda_runtime.h>

__global__ void fill(int* data, int value) {
    data[threadIdx.x] = value;
}

int main() {
    for (int round = 0; round < 3; ++round) {
        int* data;
        cudaMallocAsync(&data, 32 * sizeof(int), nullptr);  // <-- here
        fill<<<1, 32>>>(data, round);
#ifdef FIXED
        cudaFreeAsync(data, nullptr);
#endif
    }
    return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
