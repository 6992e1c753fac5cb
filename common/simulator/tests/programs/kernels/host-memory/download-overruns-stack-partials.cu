// expect: out-of-bounds
// cause: out-of-bounds/copy-too-long
// The grid is rounded up to 8 blocks but the stack array of partial sums is rounded down to 7, so the
// download overruns it.
#include <cuda_runtime.h>

constexpr int N = 1000, THREADS = 128, BLOCKS = (N + THREADS - 1) / THREADS;

__global__ void countEven(int* partial) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    int even = __syncthreads_count(i < N && i % 2 == 0);
    if (threadIdx.x == 0) partial[blockIdx.x] = even;
}

int collect(const int* dPartial) {
#ifdef FIXED
    int partial[BLOCKS];
#else
    int partial[N / THREADS];
#endif
    cudaMemcpy(partial, dPartial, BLOCKS * sizeof(int), cudaMemcpyDeviceToHost);  // <-- here
    int total = 0;
    for (int p : partial) total += p;
    return total;
}

int main() {
    int* dPartial;
    cudaMalloc(&dPartial, BLOCKS * sizeof(int));
    countEven<<<BLOCKS, THREADS>>>(dPartial);
    int total = collect(dPartial);
    cudaFree(dPartial);
    return total == N / 2 ? 0 : 1;
}
