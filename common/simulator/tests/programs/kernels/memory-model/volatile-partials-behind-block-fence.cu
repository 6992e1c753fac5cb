// expect: race
// cause: race/block-scope-fence
// The volatile partial counts are published behind __threadfence_block, so the last block may read one that
// has not arrived.
#include <cuda_runtime.h>

constexpr int BLOCKS = 9;
__device__ unsigned arrived;

__global__ void countSquares(volatile int* partial, int* total) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, root = int(sqrtf(float(i)));
    int mine = __syncthreads_count(root * root == i);
    if (threadIdx.x != 0) return;
    partial[blockIdx.x] = mine;  // <-- here
#ifdef FIXED
    __threadfence();
    bool last = atomicInc(&arrived, BLOCKS) == BLOCKS - 1;
    __threadfence();
#else
    __threadfence_block();  // <-- here
    bool last = atomicInc(&arrived, BLOCKS) == BLOCKS - 1;
#endif
    if (!last) return;
    int sum = 0;
    for (int b = 0; b < BLOCKS; ++b) sum += partial[b];  // <-- here
    *total = sum;
}

int main() {
    int *dPartial, *dTotal, got = 0;
    cudaMalloc(&dPartial, BLOCKS * sizeof(int));
    cudaMalloc(&dTotal, sizeof(int));
    cudaMemset(dPartial, 0, BLOCKS * sizeof(int));
    countSquares<<<BLOCKS, 100>>>(dPartial, dTotal);
    cudaMemcpy(&got, dTotal, sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dPartial);
    cudaFree(dTotal);
    return got == 30 ? 0 : 1;
}
