// expect: misaligned
// cause: misaligned/address
// Records are six floats long, so the float4 that is built for every second one is stored 8 bytes off a
// boundary.
#include <cuda_runtime.h>
#include <vector>

__global__ void powers(float* records, int stride) {
    float x = threadIdx.x + 1;
    float4 p;
    p.x = x;
    p.y = x * x;
    p.z = p.y * x;
    p.w = p.y * p.y;
    float* record = records + threadIdx.x * stride;
#ifdef FIXED
    record[0] = p.x;
    record[1] = p.y;
    record[2] = p.z;
    record[3] = p.w;
#else
    *(float4*)record = p;  // <-- here
#endif
}

int main() {
    const int n = 20, stride = 6;
    std::vector<float> got(n * stride);
    float* dRecords;
    cudaMalloc(&dRecords, got.size() * sizeof(float));
    cudaMemset(dRecords, 0, got.size() * sizeof(float));
    powers<<<1, n>>>(dRecords, stride);
    cudaMemcpy(got.data(), dRecords, got.size() * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(dRecords);
    for (int x = 1; x <= n; ++x)
        if (got[(x - 1) * stride + 3] != x * x * x * x) return 1;
    return 0;
}
