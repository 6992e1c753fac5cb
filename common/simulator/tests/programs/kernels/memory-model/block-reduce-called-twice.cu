// expect: race
// cause: race/shared-storage-reused
// The second call overwrites the sums that the first is still reading.
#include <cuda_runtime.h>

__device__ int block_reduce(int value) {
    __shared__ int sums[2];
    value = __reduce_add_sync(0xffffffff, value);
    if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = value;  // <-- here
    __syncthreads();
    return sums[0] + sums[1];  // <-- here
}

__global__ void kernel(int* data) {
    const int sum = block_reduce(threadIdx.x);
#ifdef FIXED
    __syncthreads();
#endif
    data[threadIdx.x] = block_reduce(sum);
}

int main() {
    int* data;
    cudaMalloc(&data, 1024 * sizeof(int));
    cudaMemset(data, 0, 1024 * sizeof(int));
    kernel<<<1, 64>>>(data);
    cudaFree(data);
}
