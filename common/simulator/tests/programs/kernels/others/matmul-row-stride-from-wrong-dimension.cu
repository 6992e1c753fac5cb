// expect: wrong-result
// The right-hand matrix is indexed with its row count as the row stride, which is only correct when it is
// square.
#include <cuda_runtime.h>
#include <vector>

__global__ void matmul(const int* a, const int* b, int* c, int inner, int cols) {
    int row = blockIdx.x, col = threadIdx.x, sum = 0;
#ifdef FIXED
    int stride = cols;
#else
    int stride = inner;
#endif
    for (int k = 0; k < inner; ++k) sum += a[row * inner + k] * b[k * stride + col];
    c[row * cols + col] = sum;
}

int main() {
    const int rows = 9, inner = 14, cols = 23;
    std::vector<int> a(rows * inner), b(inner * cols), want(rows * cols), got(rows * cols);
    for (int i = 0; i < rows * inner; ++i) a[i] = i + 1;
    for (int i = 0; i < inner * cols; ++i) b[i] = 200 - i;
    for (int i = 0; i < rows * cols; ++i)
        for (int k = 0; k < inner; ++k) want[i] += a[i / cols * inner + k] * b[k * cols + i % cols];
    int *dA, *dB, *dC;
    cudaMalloc(&dA, a.size() * sizeof(int));
    cudaMalloc(&dB, b.size() * sizeof(int));
    cudaMalloc(&dC, got.size() * sizeof(int));
    cudaMemcpy(dA, a.data(), a.size() * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(dB, b.data(), b.size() * sizeof(int), cudaMemcpyHostToDevice);
    matmul<<<rows, cols>>>(dA, dB, dC, inner, cols);
    cudaMemcpy(got.data(), dC, got.size() * sizeof(int), cudaMemcpyDeviceToHost);
    for (int* d : {dA, dB, dC}) cudaFree(d);
    return got == want ? 0 : 1;
}
