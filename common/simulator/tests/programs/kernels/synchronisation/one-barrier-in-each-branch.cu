// expect: barrier
// cause: barrier/divergent
// The two halves of the block wait at two different barriers, one in each arm of an if.
#include <cuda_runtime.h>
#include <vector>

__global__ void swapHalves(int* data) {
    __shared__ int cell[64];
    int t = threadIdx.x, i = blockIdx.x * 64 + t;
    if (t < 32) {
        cell[t] = data[i] * 2;
#ifndef FIXED
        __syncthreads();  // <-- here
#endif
    } else {
        cell[t] = data[i] + 1000;
#ifndef FIXED
        __syncthreads();  // <-- here
#endif
    }
#ifdef FIXED
    __syncthreads();
#endif
    data[i] = cell[t ^ 32];
}

int main() {
    const int n = 3 * 64;
    std::vector<int> in(n), want(n), got(n);
    for (int i = 0; i < n; ++i) {
        in[i] = 3 * i + 1;
        want[i ^ 32] = i % 64 < 32 ? in[i] * 2 : in[i] + 1000;
    }
    int* dData;
    cudaMalloc(&dData, n * sizeof(int));
    cudaMemcpy(dData, in.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    swapHalves<<<n / 64, 64>>>(dData);
    cudaMemcpy(got.data(), dData, n * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dData);
    return got == want ? 0 : 1;
}
