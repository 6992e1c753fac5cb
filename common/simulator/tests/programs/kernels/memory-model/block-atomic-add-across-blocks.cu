// expect: race
// cause: race/block-scope-atomic
// atomicAdd_block is atomic only within one block, and all the blocks use it on the same global bins.
#include <cuda_runtime.h>
#include <vector>

constexpr int BINS = 8;

__global__ void lastDigits(int* bins, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
#ifdef FIXED
    atomicAdd(&bins[i * i % BINS], 1);
#else
    atomicAdd_block(&bins[i * i % BINS], 1);  // <-- here
#endif
}

int main() {
    const int n = 2000;
    std::vector<int> want(BINS), got(BINS);
    for (int i = 0; i < n; ++i) ++want[i * i % BINS];
    int* dBins;
    cudaMalloc(&dBins, BINS * sizeof(int));
    cudaMemset(dBins, 0, BINS * sizeof(int));
    lastDigits<<<16, 128>>>(dBins, n);
    cudaMemcpy(got.data(), dBins, BINS * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dBins);
    return got == want ? 0 : 1;
}
