// expect: warp-mask uninitialized
// Lanes past the end of the data return early, and the rest still shuffle with the full mask and use what
// those lanes supply.
#include <cuda_runtime.h>
#include <climits>
#include <vector>

__global__ void largest(const int* in, int* best, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifndef FIXED
    if (i >= n) return;
#endif
    int v = i < n ? in[i] : INT_MIN;
    for (int gap = 16; gap > 0; gap /= 2) v = max(v, __shfl_down_sync(0xffffffffu, v, gap));  // <-- here
    if (threadIdx.x % 32 == 0) atomicMax(best, v);
}

int main() {
    const int n = 107;
    std::vector<int> in(n);
    int want = INT_MIN, got = INT_MIN;
    for (int i = 0; i < n; ++i) {
        in[i] = -5 - (i * 31 + 8) % n;
        if (in[i] > want) want = in[i];
    }
    int *dIn, *dBest;
    cudaMalloc(&dIn, n * sizeof(int));
    cudaMalloc(&dBest, sizeof(int));
    cudaMemcpy(dIn, in.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(dBest, &got, sizeof(int), cudaMemcpyHostToDevice);
    largest<<<2, 64>>>(dIn, dBest, n);
    cudaMemcpy(&got, dBest, sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dIn);
    cudaFree(dBest);
    return got == want ? 0 : 1;
}
