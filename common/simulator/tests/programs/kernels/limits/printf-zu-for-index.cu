// expect: api-misuse
// cause: api-misuse/printf-format
// A kernel's printf has no z length modifier, so a GPU does not print the index.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

__global__ void reportNegative(const float* values, size_t n) {
    size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
    if (i >= n || values[i] >= 0) return;
#ifdef FIXED
    printf("element %llu is negative\n", static_cast<unsigned long long>(i));
#else
    printf("element %zu is negative\n", i);  // <-- here
#endif
}

int main() {
    std::vector<float> values(100, 1.0f);
    values[77] = -2.0f;
    float* dValues;
    cudaMalloc(&dValues, values.size() * sizeof(float));
    cudaMemcpy(dValues, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice);
    reportNegative<<<2, 64>>>(dValues, values.size());
    cudaError_t status = cudaDeviceSynchronize();
    cudaFree(dValues);
    return status == cudaSuccess ? 0 : 1;
}
