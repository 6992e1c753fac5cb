// expect: out-of-bounds
// cause: out-of-bounds/index-overflow
// The table has more than 2^31 entries, so row times width wraps to a negative int for the last rows.
// says: overflow
#include <cuda_runtime.h>
#include <cstdint>
#include <vector>

#ifdef FIXED
using Offset = int64_t;
#else
using Offset = int;
#endif

__global__ void lookUp(const int8_t* table, const int* tokens, int8_t* out, int width) {
    Offset start = Offset(tokens[blockIdx.x]) * width;  // <-- here
    for (int c = threadIdx.x; c < width; c += blockDim.x)
        out[blockIdx.x * width + c] = table[start + c];  // <-- here
}

int main() {
    const int rows = 270000, width = 8192, tokens[2] = {17, 269000};
    int8_t *dTable, *dOut;
    int* dTokens;
    if (cudaMalloc(&dTable, size_t(rows) * width) != cudaSuccess) return 3;
    cudaMalloc(&dOut, 2 * width);
    cudaMalloc(&dTokens, sizeof tokens);
    for (int t = 0; t < 2; ++t) cudaMemset(dTable + size_t(tokens[t]) * width, t + 1, width);
    cudaMemcpy(dTokens, tokens, sizeof tokens, cudaMemcpyHostToDevice);
    lookUp<<<2, 256>>>(dTable, dTokens, dOut, width);
    std::vector<int8_t> got(2 * width);
    cudaMemcpy(got.data(), dOut, got.size(), cudaMemcpyDeviceToHost);
    cudaFree(dTable);
    cudaFree(dOut);
    cudaFree(dTokens);
    for (int i = 0; i < 2 * width; ++i)
        if (got[i] != i / width + 1) return 1;
    return 0;
}
