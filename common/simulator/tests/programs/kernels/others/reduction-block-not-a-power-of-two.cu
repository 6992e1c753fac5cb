// expect: wrong-result
// The halving loop assumes a power-of-two block, so with 96 threads one partial sum is dropped.
#include <cuda_runtime.h>
#include <vector>

constexpr int BLOCK = 96;

__global__ void blockSums(const int* in, int* sums) {
    __shared__ int part[BLOCK];
    int t = threadIdx.x;
    part[t] = in[blockIdx.x * BLOCK + t];
    __syncthreads();
#ifdef FIXED
    int half = 64;
#else
    int half = BLOCK / 2;
#endif
    for (; half > 0; half /= 2) {
        if (t < half && t + half < BLOCK) part[t] += part[t + half];
        __syncthreads();
    }
    if (t == 0) sums[blockIdx.x] = part[0];
}

int main() {
    const int blocks = 4, n = blocks * BLOCK;
    std::vector<int> in(n), want(blocks), got(blocks);
    for (int i = 0; i < n; ++i) {
        in[i] = 2 * i + 1;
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
