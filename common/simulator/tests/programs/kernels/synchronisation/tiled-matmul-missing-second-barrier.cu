// expect: race
// cause: race/missing-barrier
// No barrier follows the use of a tile, so fast threads can load the next tile while slow ones still read
// this one.
#include <cuda_runtime.h>
#include <vector>

constexpr int T = 16;

__global__ void matmul(const int* a, const int* b, int* c, int inner, int cols) {
    __shared__ int left[T][T], right[T][T];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * T + ty, col = blockIdx.x * T + tx, sum = 0;
    for (int base = 0; base < inner; base += T) {
        left[ty][tx] = a[row * inner + base + tx];    // <-- here
        right[ty][tx] = b[(base + ty) * cols + col];  // <-- here
        __syncthreads();
        for (int k = 0; k < T; ++k) sum += left[ty][k] * right[k][tx];  // <-- here
#ifdef FIXED
        __syncthreads();
#endif
    }
    c[row * cols + col] = sum;
}

int main() {
    const int rows = 32, inner = 64, cols = 48;
    std::vector<int> a(rows * inner), b(inner * cols), want(rows * cols), got(rows * cols);
    for (int i = 0; i < rows * inner; ++i) a[i] = i - 700;
    for (int i = 0; i < inner * cols; ++i) b[i] = 1500 - i;
    for (int i = 0; i < rows * cols; ++i)
        for (int k = 0; k < inner; ++k) want[i] += a[i / cols * inner + k] * b[k * cols + i % cols];
    int *dA, *dB, *dC;
    cudaMalloc(&dA, a.size() * sizeof(int));
    cudaMalloc(&dB, b.size() * sizeof(int));
    cudaMalloc(&dC, got.size() * sizeof(int));
    cudaMemcpy(dA, a.data(), a.size() * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(dB, b.data(), b.size() * sizeof(int), cudaMemcpyHostToDevice);
    matmul<<<dim3(cols / T, rows / T), dim3(T, T)>>>(dA, dB, dC, inner, cols);
    cudaMemcpy(got.data(), dC, got.size() * sizeof(int), cudaMemcpyDeviceToHost);
    for (int* d : {dA, dB, dC}) cudaFree(d);
    return got == want ? 0 : 1;
}
