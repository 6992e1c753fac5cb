// expect: race
// cause: race/shared-storage-reused
// The next round overwrites the sums that this one is still reading.
#include <cuda_runtime.h>

__device__ int block_reduce(int value) {
    __shared__ int sums[2];
    value = __reduce_add_sync(0xffffffff, value);
    if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = value;  // <-- here
    __syncthreads();
    return sums[0] + sums[1];  // <-- here
}

__global__ void kernel(int* data) {
    for (int round = 0; round < 3; ++round) {
        data[threadIdx.x] += block_reduce(threadIdx.x + round);
#ifdef FIXED
        __syncthreads();
#endif
    }
}

int main() {
    int* data;
    cudaMalloc(&data, 1024 * sizeof(int));
    cudaMemset(data, 0, 1024 * sizeof(int));
    kernel<<<1, 64>>>(data);
    cudaFree(data);
}
