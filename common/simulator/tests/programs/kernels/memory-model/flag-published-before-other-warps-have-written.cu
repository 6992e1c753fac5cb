// expect: race
// cause: race/flag-before-barrier
// One thread fences and raises the flag without a barrier first, so its fence says nothing about the other
// warps' stores.
#include <cuda_runtime.h>

constexpr int N = 128;
__device__ int ready;

__global__ void handOver(int* box, int* out) {
    int t = threadIdx.x;
    if (blockIdx.x == 0) {
        box[t] = 3 * t;  // <-- here
#ifdef FIXED
        __threadfence();
        __syncthreads();
#endif
        if (t == N - 1) {
            __threadfence();
            atomicExch(&ready, 1);
        }
    } else {
        if (t == 0) {
            while (atomicAdd(&ready, 0) == 0) {
            }
            __threadfence();
        }
        __syncthreads();
        out[t] = box[t] + 1;  // <-- here
    }
}

int main() {
    int *dBox, *dOut, got[N];
    cudaMalloc(&dBox, sizeof(got));
    cudaMalloc(&dOut, sizeof(got));
    cudaMemset(dBox, 0, sizeof(got));
    handOver<<<2, N>>>(dBox, dOut);
    cudaMemcpy(got, dOut, sizeof(got), cudaMemcpyDeviceToHost);
    cudaFree(dBox);
    cudaFree(dOut);
    for (int t = 0; t < N; ++t)
        if (got[t] != 3 * t + 1) return 1;
    return 0;
}
