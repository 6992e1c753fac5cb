// Many launches, and then two that are timed.
#include <cstdio>

__global__ void scale(float* values) {
    values[blockIdx.x * blockDim.x + threadIdx.x] *= 1.5f;
}

int main() {
    constexpr int n = 1 << 22;
    float* values;
    cudaEvent_t start, stop;
    cudaMalloc(&values, n * sizeof(float));
    cudaMemset(values, 0, n * sizeof(float));
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    for (int launch = 0; launch < 1000; ++launch) scale<<<launch % 333 == 0 ? n / 256 : 1, 256>>>(values);
    cudaEventRecord(start);
    scale<<<1, 256>>>(values);
    scale<<<1, 256>>>(values);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, start, stop);
    std::printf("const milliseconds = %g;\n", milliseconds);
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    cudaFree(values);
}
