// expect: race
// cause: race/block-scope-fence
// Each block publishes its partial sum behind __threadfence_block, which promises nothing to the last block
// that reads it.
#include <cuda_runtime.h>

constexpr int BLOCKS = 12;
__device__ unsigned finished;

__device__ void fence() {
#ifdef FIXED
    __threadfence();
#else
    __threadfence_block();  // <-- here
#endif
}

__global__ void countSevens(int* partial, int* total) {
    int mine = __syncthreads_count((blockIdx.x * blockDim.x + threadIdx.x) % 7 == 0);
    if (threadIdx.x != 0) return;
    partial[blockIdx.x] = mine;  // <-- here
    fence();
    if (atomicAdd(&finished, 1u) != BLOCKS - 1) return;
    fence();
    int sum = 0;
    for (int b = 0; b < BLOCKS; ++b) sum += partial[b];  // <-- here
    *total = sum;
}

int main() {
    int *dPartial, *dTotal, got = 0;
    cudaMalloc(&dPartial, BLOCKS * sizeof(int));
    cudaMalloc(&dTotal, sizeof(int));
    countSevens<<<BLOCKS, 64>>>(dPartial, dTotal);
    cudaMemcpy(&got, dTotal, sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dPartial);
    cudaFree(dTotal);
    return got == (BLOCKS * 64 + 6) / 7 ? 0 : 1;
}
