// expect: race
// cause: race/read-beside-atomic
// Each thread subtracts the global maximum while other blocks are still raising it with atomicMax.
#include <cuda_runtime.h>
#include <vector>

__global__ void findPeak(const int* in, int* peak) {
    atomicMax(peak, in[blockIdx.x * blockDim.x + threadIdx.x]);
}

__global__ void belowPeak(const int* in, int* out, int* peak) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifndef FIXED
    atomicMax(peak, in[i]);  // <-- here
#endif
    out[i] = *peak - in[i];  // <-- here
}

int main() {
    const int n = 1024;
    std::vector<int> in(n), got(n);
    for (int i = 0; i < n; ++i) in[i] = 3 * i;
    int *dIn, *dOut, *dPeak;
    cudaMalloc(&dIn, n * sizeof(int));
    cudaMalloc(&dOut, n * sizeof(int));
    cudaMalloc(&dPeak, sizeof(int));
    cudaMemcpy(dIn, in.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemset(dPeak, 0, sizeof(int));
#ifdef FIXED
    findPeak<<<n / 128, 128>>>(dIn, dPeak);
#endif
    belowPeak<<<n / 128, 128>>>(dIn, dOut, dPeak);
    cudaMemcpy(got.data(), dOut, n * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dIn);
    cudaFree(dOut);
    cudaFree(dPeak);
    for (int i = 0; i < n; ++i)
        if (got[i] != in[n - 1] - in[i]) return 1;
    return 0;
}
