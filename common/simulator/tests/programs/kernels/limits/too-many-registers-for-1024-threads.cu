// expect: launch-config
// cause: launch-config/too-many-registers
// Each thread keeps 96 words of state in registers, and 1024 such threads need more than a block's 65,536.
#include <cuda_runtime.h>
#include <vector>

constexpr int STATE = 96, N = 1024;

__host__ __device__ inline unsigned mix(unsigned seed, int rounds) {
    unsigned s[STATE];
#pragma unroll
    for (int j = 0; j < STATE; ++j) s[j] = seed * (2 * j + 1) + j;
    for (int r = 0; r < rounds; ++r) {
#pragma unroll
        for (int j = 0; j < STATE; ++j) s[j] = s[j] * 5 + (s[(j + 37) % STATE] >> 3);
    }
    unsigned all = 0;
#pragma unroll
    for (int j = 0; j < STATE; ++j) all ^= s[j];
    return all;
}

__global__ void hashAll(unsigned* out, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = mix(i, rounds);
}

int main() {
    unsigned* dOut;
    cudaMalloc(&dOut, N * sizeof(unsigned));
#ifdef FIXED
    hashAll<<<4, 256>>>(dOut, 3);
#else
    hashAll<<<1, 1024>>>(dOut, 3);  // <-- here
#endif
    std::vector<unsigned> got(N);
    cudaMemcpy(got.data(), dOut, N * sizeof(unsigned), cudaMemcpyDeviceToHost);
    cudaFree(dOut);
    for (int i = 0; i < N; ++i)
        if (got[i] != mix(i, 3)) return 1;
    return 0;
}
