// expect: compile-error
// cause: compile-error/constant-memory-size
// The table of 20,000 floats is 80,000 bytes, and constant memory holds 65,536.
#include <cuda_runtime.h>
#include <vector>

constexpr int ENTRIES = 20000;
#ifdef FIXED
__device__ float curve[ENTRIES];
#else
__constant__ float curve[ENTRIES];  // <-- here
#endif

__global__ void lookUp(float* out) {
    out[threadIdx.x] = curve[threadIdx.x * 300];
}

int main() {
    std::vector<float> table(ENTRIES), got(64);
    for (int i = 0; i < ENTRIES; ++i) table[i] = 0.5f * i;
    cudaMemcpyToSymbol(curve, table.data(), ENTRIES * sizeof(float));
    float* dOut;
    cudaMalloc(&dOut, 64 * sizeof(float));
    lookUp<<<1, 64>>>(dOut);
    cudaMemcpy(got.data(), dOut, 64 * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(dOut);
    for (int i = 0; i < 64; ++i)
        if (got[i] != 150.0f * i) return 1;
    return 0;
}
