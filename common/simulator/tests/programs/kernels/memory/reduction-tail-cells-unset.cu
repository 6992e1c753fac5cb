// expect: uninitialized
// cause: uninitialized/shared-memory
// In the partly filled last block some shared cells are never written, but the reduction adds them all.
#include <cuda_runtime.h>
#include <vector>

constexpr int BLOCK = 64;

__global__ void blockSums(const int* in, int* sums, int n) {
    __shared__ int part[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
    if (i < n) part[t] = in[i];
#ifdef FIXED
    else
        part[t] = 0;
#endif
    __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) part[t] += part[t + half];  // <-- here
        __syncthreads();
    }
    if (t == 0) sums[blockIdx.x] = part[0];
}

int main() {
    const int n = 235, blocks = (n + BLOCK - 1) / BLOCK;
    std::vector<int> in(n), want(blocks), got(blocks);
    for (int i = 0; i < n; ++i) {
        in[i] = 4 * i + 3;
        want[i / BLOCK] += in[i];
    }
    int *dIn, *dSums;
    cudaMalloc(&dIn, n * sizeof(int));
    cudaMalloc(&dSums, blocks * sizeof(int));
    cudaMemcpy(dIn, in.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    blockSums<<<blocks, BLOCK>>>(dIn, dSums, n);
    cudaMemcpy(got.data(), dSums, blocks * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dIn);
    cudaFree(dSums);
    return got == want ? 0 : 1;
}
