// expect: warp-mask
// cause: warp-mask/lanes-never-arrive
// Half a warp votes with the full mask while the other half waits at a barrier.
// says: lanes 16-31
#include <cuda_runtime.h>

__global__ void count(int* data) {
#ifdef FIXED
    const unsigned mask = 0x0000ffff;
#else
    const unsigned mask = 0xffffffff;
#endif
    if (threadIdx.x < 16) data[threadIdx.x] = __ballot_sync(mask, 1);  // <-- here
    __syncthreads();
}

int main() {
    int* data;
    cudaMalloc(&data, 64 * sizeof(int));
    cudaMemset(data, 0, 64 * sizeof(int));
    count<<<1, 32>>>(data);
    cudaFree(data);
}
