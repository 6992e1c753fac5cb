// expect: host-pointer
// cause: host-pointer/stored-in-memory
// The struct is copied to the device, but the pointer inside it still refers to host memory.
#include <cuda_runtime.h>
#include <vector>

struct Series {
    const int* samples;
    int count;
};

__global__ void doubled(const Series* s, int* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < s->count) out[i] = 2 * s->samples[i];  // <-- here
}

int main() {
    const int n = 90;
    std::vector<int> in(n), got(n);
    for (int i = 0; i < n; ++i) in[i] = 11 * i + 1;
    Series series{in.data(), n}, *dSeries;
    int *dOut, *dSamples = nullptr;
#ifdef FIXED
    cudaMalloc(&dSamples, n * sizeof(int));
    cudaMemcpy(dSamples, in.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    series.samples = dSamples;
#endif
    cudaMalloc(&dSeries, sizeof(Series));
    cudaMalloc(&dOut, n * sizeof(int));
    cudaMemcpy(dSeries, &series, sizeof(Series), cudaMemcpyHostToDevice);  // <-- here
    doubled<<<2, 64>>>(dSeries, dOut);
    cudaMemcpy(got.data(), dOut, n * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dSeries);
    cudaFree(dSamples);
    cudaFree(dOut);
    for (int i = 0; i < n; ++i)
        if (got[i] != 2 * in[i]) return 1;
    return 0;
}
