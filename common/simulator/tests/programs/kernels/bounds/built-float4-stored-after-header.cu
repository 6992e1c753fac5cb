// expect: misaligned
// cause: misaligned/address
// The colours follow a one-float header, so each float4 is stored 4 bytes off a 16-byte boundary.
#include <cuda_runtime.h>
#include <vector>

#ifdef FIXED
constexpr int HEADER = 4;
#else
constexpr int HEADER = 1;
#endif

__global__ void writeColours(float* pixels, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) reinterpret_cast<float4*>(pixels)[i] = make_float4(i, 2 * i, 3 * i, 1);  // <-- here
}

int main() {
    const int n = 50;
    float* dFile;
    cudaMalloc(&dFile, (HEADER + 4 * n) * sizeof(float));
    writeColours<<<1, 64>>>(dFile + HEADER, n);
    std::vector<float> got(4 * n);
    cudaMemcpy(got.data(), dFile + HEADER, 4 * n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(dFile);
    for (int i = 0; i < n; ++i)
        if (got[4 * i + 2] != 3 * i || got[4 * i + 3] != 1) return 1;
    return 0;
}
