// expect: race
// cause: race/flag-before-barrier
// A fence stands where a barrier is needed, so thread 0 counts its block as done while other warps are still
// adding.
#include <cuda_runtime.h>
#include <vector>

constexpr int kBins = 128;

__global__ void histogramThenCopy(const int* keys, int* bins, unsigned* retired, int* result) {
    __shared__ bool last;
    atomicAdd(&bins[keys[blockIdx.x * blockDim.x + threadIdx.x]], 1);  // <-- here
#ifdef FIXED
    __syncthreads();
#endif
    __threadfence();
    if (threadIdx.x == 0) last = atomicAdd(retired, 1) == gridDim.x - 1;  // <-- here
    __syncthreads();
    if (!last) return;
    __threadfence();
    result[threadIdx.x] = bins[threadIdx.x];  // <-- here
}

int main() {
    const int blocks = 24, n = blocks * kBins;
    std::vector<int> keys(n), got(kBins);
    for (int i = 0; i < n; ++i) keys[i] = i * 37 % kBins;
    int *dKeys, *dBins, *dResult;
    unsigned* dRetired;
    cudaMalloc(&dKeys, n * sizeof(int));
    cudaMalloc(&dBins, kBins * sizeof(int));
    cudaMalloc(&dResult, kBins * sizeof(int));
    cudaMalloc(&dRetired, sizeof(unsigned));
    cudaMemcpy(dKeys, keys.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemset(dBins, 0, kBins * sizeof(int));
    cudaMemset(dRetired, 0, sizeof(unsigned));
    histogramThenCopy<<<blocks, kBins>>>(dKeys, dBins, dRetired, dResult);
    cudaMemcpy(got.data(), dResult, kBins * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dKeys);
    cudaFree(dBins);
    cudaFree(dResult);
    cudaFree(dRetired);
    return got == std::vector<int>(kBins, blocks) ? 0 : 1;
}
