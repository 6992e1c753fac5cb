// expect: none
// A helper called by the first warp alone contains a block-wide barrier that the other warps never reach.
#include <cuda_runtime.h>
#include <vector>

constexpr int BLOCK = 64;

__device__ void finishInOneWarp(int* part, int t) {
    for (int half = 32; half > 0; half /= 2) {
        if (t < half) part[t] += part[t + half];
#ifdef FIXED
        __syncwarp();
#else
        __syncthreads();
#endif
    }
}

__global__ void blockSums(const int* in, int* sums) {
    __shared__ int part[BLOCK];
    int t = threadIdx.x;
    part[t] = in[blockIdx.x * BLOCK + t];
    __syncthreads();
    if (t < 32) finishInOneWarp(part, t);
    if (t == 0) sums[blockIdx.x] = part[0];
}

int main() {
    const int blocks = 5, n = blocks * BLOCK;
    std::vector<int> in(n), want(blocks), got(blocks);
    for (int i = 0; i < n; ++i) {
        in[i] = 9 * i - 100;
        want[i / BLOCK] += in[i];
    }
    int *dIn, *dSums;
    cudaMalloc(&dIn, n * sizeof(int));
    cudaMalloc(&dSums, blocks * sizeof(int));
    cudaMemcpy(dIn, in.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    blockSums<<<blocks, BLOCK>>>(dIn, dSums);
    cudaMemcpy(got.data(), dSums, blocks * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dIn);
    cudaFree(dSums);
    return got == want ? 0 : 1;
}
