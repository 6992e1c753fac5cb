// expect: none
// Nothing is wrong: each block fences its partial sum before taking a ticket, and the block with the last
// ticket adds them up.
#include <cuda_runtime.h>

constexpr int THREADS = 64, BLOCKS = 20;
__device__ unsigned tickets;

__device__ int blockSum(int value) {
    __shared__ int cells[THREADS];
    cells[threadIdx.x] = value;
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) cells[threadIdx.x] += cells[threadIdx.x + half];
    }
    __syncthreads();
    return cells[0];
}

__global__ void sumIndices(volatile int* partial, int* total) {
    __shared__ bool last;
    int sum = blockSum(blockIdx.x * THREADS + threadIdx.x);
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = sum;
        __threadfence();
        last = atomicInc(&tickets, BLOCKS - 1) == BLOCKS - 1;
        __threadfence();
    }
    __syncthreads();
    if (!last) return;
    sum = blockSum(threadIdx.x < BLOCKS ? partial[threadIdx.x] : 0);
    if (threadIdx.x == 0) *total = sum;
}

int main() {
    const int n = BLOCKS * THREADS;
    int *dPartial, *dTotal, got = 0;
    cudaMalloc(&dPartial, BLOCKS * sizeof(int));
    cudaMalloc(&dTotal, sizeof(int));
    for (int run = 0; run < 2; ++run) sumIndices<<<BLOCKS, THREADS>>>(dPartial, dTotal);
    cudaMemcpy(&got, dTotal, sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dPartial);
    cudaFree(dTotal);
    return got == n * (n - 1) / 2 ? 0 : 1;
}
