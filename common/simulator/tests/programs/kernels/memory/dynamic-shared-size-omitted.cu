// expect: out-of-bounds
// cause: out-of-bounds/dynamic-shared-size
// The kernel uses an extern shared array but the launch reserves no dynamic shared memory for it.
#include <cuda_runtime.h>
#include <vector>

__global__ void blockSums(const int* in, int* sums) {
    extern __shared__ int part[];
    int t = threadIdx.x;
    part[t] = in[blockIdx.x * blockDim.x + t];  // <-- here
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half) part[t] += part[t + half];  // <-- here
        __syncthreads();
    }
    if (t == 0) sums[blockIdx.x] = part[0];  // <-- here
}

int main() {
    const int block = 128, blocks = 5, n = block * blocks;
    std::vector<int> in(n), want(blocks), got(blocks);
    for (int i = 0; i < n; ++i) {
        in[i] = 3 * i - 40;
        want[i / block] += in[i];
    }
    int *dIn, *dSums;
    cudaMalloc(&dIn, n * sizeof(int));
    cudaMalloc(&dSums, blocks * sizeof(int));
    cudaMemcpy(dIn, in.data(), n * sizeof(int), cudaMemcpyHostToDevice);
#ifdef FIXED
    blockSums<<<blocks, block, block * sizeof(int)>>>(dIn, dSums);
#else
    blockSums<<<blocks, block>>>(dIn, dSums);  // <-- here
#endif
    cudaMemcpy(got.data(), dSums, blocks * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dIn);
    cudaFree(dSums);
    return got == want ? 0 : 1;
}
