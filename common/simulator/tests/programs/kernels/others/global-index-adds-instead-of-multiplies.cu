// expect: wrong-result
// The starting index adds the block size to the block number instead of multiplying, so elements are skipped
// or counted twice.
#include <cuda_runtime.h>
#include <vector>

__global__ void total(const int* in, int* result, int n) {
#ifdef FIXED
    int first = blockIdx.x * blockDim.x + threadIdx.x;
#else
    int first = blockIdx.x + blockDim.x + threadIdx.x;
#endif
    int sum = 0;
    for (int i = first; i < n; i += blockDim.x * gridDim.x) sum += in[i];
    atomicAdd(result, sum);
}

int main() {
    const int n = 1100;
    std::vector<int> in(n);
    int want = 0, got = 0;
    for (int i = 0; i < n; ++i) {
        in[i] = i * i + 1;
        want += in[i];
    }
    int *dIn, *dResult;
    cudaMalloc(&dIn, n * sizeof(int));
    cudaMalloc(&dResult, sizeof(int));
    cudaMemcpy(dIn, in.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemset(dResult, 0, sizeof(int));
    total<<<4, 64>>>(dIn, dResult, n);
    cudaMemcpy(&got, dResult, sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dIn);
    cudaFree(dResult);
    return got == want ? 0 : 1;
}
