// expect: out-of-bounds
// cause: out-of-bounds/past-the-end
// The shared tile is sized for the block alone, so the two halo cells are stored and read past its end.
#include <cuda_runtime.h>
#include <vector>

constexpr int BLOCK = 64, HALO = 2;

__global__ void windowOfThree(const int* in, int* out) {
#ifdef FIXED
    __shared__ int tile[BLOCK + HALO];
#else
    __shared__ int tile[BLOCK];
#endif
    int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
    for (int k = t; k < BLOCK + HALO; k += BLOCK) tile[k] = in[blockIdx.x * BLOCK + k];  // <-- here
    __syncthreads();
    out[i] = tile[t] + tile[t + 1] + tile[t + 2];  // <-- here
}

int main() {
    const int n = 5 * BLOCK;
    std::vector<int> in(n + HALO), got(n);
    for (int i = 0; i < n + HALO; ++i) in[i] = i * i + 1;
    int *dIn, *dOut;
    cudaMalloc(&dIn, in.size() * sizeof(int));
    cudaMalloc(&dOut, n * sizeof(int));
    cudaMemcpy(dIn, in.data(), in.size() * sizeof(int), cudaMemcpyHostToDevice);
    windowOfThree<<<n / BLOCK, BLOCK>>>(dIn, dOut);
    cudaMemcpy(got.data(), dOut, n * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dIn);
    cudaFree(dOut);
    for (int i = 0; i < n; ++i)
        if (got[i] != in[i] + in[i + 1] + in[i + 2]) return 1;
    return 0;
}
