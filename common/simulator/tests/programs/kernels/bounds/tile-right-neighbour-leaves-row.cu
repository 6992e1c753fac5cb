// expect: out-of-bounds
// cause: out-of-bounds/leaves-row
// The last column reads tile[y][16], which is the first element of the next row and not a neighbour.
#include <cuda_runtime.h>
#include <vector>

constexpr int T = 16;

__global__ void gradient(const int* in, int* out) {
    __shared__ int tile[T][T];
    int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = in[y * T + x];
    __syncthreads();
    if (y == T - 1) return;
#ifdef FIXED
    int right = tile[y][min(x + 1, T - 1)];
#else
    int right = tile[y][x + 1];  // <-- here
#endif
    out[y * T + x] = right + tile[y + 1][x] - 2 * tile[y][x];
}

int main() {
    std::vector<int> in(T * T), got(T * (T - 1));
    for (int i = 0; i < T * T; ++i) in[i] = i * i % 97;
    int *dIn, *dOut;
    cudaMalloc(&dIn, in.size() * sizeof(int));
    cudaMalloc(&dOut, got.size() * sizeof(int));
    cudaMemcpy(dIn, in.data(), in.size() * sizeof(int), cudaMemcpyHostToDevice);
    gradient<<<1, dim3(T, T)>>>(dIn, dOut);
    cudaMemcpy(got.data(), dOut, got.size() * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dIn);
    cudaFree(dOut);
    for (int i = 0; i < T * (T - 1); ++i)
        if (got[i] != in[i % T == T - 1 ? i : i + 1] + in[i + T] - 2 * in[i]) return 1;
    return 0;
}
