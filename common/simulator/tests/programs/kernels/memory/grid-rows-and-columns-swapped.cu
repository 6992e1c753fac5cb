// expect: out-of-bounds
// cause: out-of-bounds/past-the-end
// The grid puts rows on x and columns on y while the kernel does the opposite, which only works for square
// matrices.
#include <cuda_runtime.h>
#include <vector>

// Both extents are whole multiples of the block, so a correct launch needs no guard.
__global__ void addRowNumber(int* m, int cols) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    m[row * cols + col] += row + 1;  // <-- here
}

int main() {
    const int rows = 32, cols = 48, n = rows * cols;
    std::vector<int> in(n), got(n);
    for (int i = 0; i < n; ++i) in[i] = 2 * i + 9;
    int* dM;
    cudaMalloc(&dM, n * sizeof(int));
    cudaMemcpy(dM, in.data(), n * sizeof(int), cudaMemcpyHostToDevice);
#ifdef FIXED
    addRowNumber<<<dim3(cols / 16, rows / 16), dim3(16, 16)>>>(dM, cols);
#else
    addRowNumber<<<dim3(rows / 16, cols / 16), dim3(16, 16)>>>(dM, cols);  // <-- here
#endif
    cudaMemcpy(got.data(), dM, n * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(dM);
    for (int i = 0; i < n; ++i)
        if (got[i] != in[i] + i / cols + 1) return 1;
    return 0;
}
