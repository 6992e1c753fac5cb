// expect: out-of-bounds
// cause: out-of-bounds/copy-too-long
// The upload takes its size from the signal, not from the 8 taps on the stack, so it reads past the array.
#include <cuda_runtime.h>
#include <vector>

constexpr int TAPS = 8, N = 64;

__global__ void weigh(const float* taps, float* out) {
    out[threadIdx.x] = taps[threadIdx.x % TAPS] * threadIdx.x;
}

int main() {
    float taps[TAPS] = {1, 2, 3, 4, 4, 3, 2, 1};
    float *dTaps, *dOut;
    cudaMalloc(&dTaps, N * sizeof(float));
    cudaMalloc(&dOut, N * sizeof(float));
#ifdef FIXED
    cudaMemcpy(dTaps, taps, TAPS * sizeof(float), cudaMemcpyHostToDevice);
#else
    cudaMemcpy(dTaps, taps, N * sizeof(float), cudaMemcpyHostToDevice);  // <-- here
#endif
    weigh<<<1, N>>>(dTaps, dOut);
    std::vector<float> got(N);
    cudaMemcpy(got.data(), dOut, N * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(dTaps);
    cudaFree(dOut);
    for (int i = 0; i < N; ++i)
        if (got[i] != taps[i % TAPS] * i) return 1;
    return 0;
}
