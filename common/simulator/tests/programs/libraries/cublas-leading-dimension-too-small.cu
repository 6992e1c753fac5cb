// expect: api-misuse
// cause: api-misuse/library-leading-dimension
// The leading dimension of a column-major matrix is given as its column count, which is less than its row
// count.
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <vector>

int main() {
    const int m = 7, k = 3, n = 5;  // all three matrices are column-major
    const float one = 1, zero = 0;
    std::vector<float> a(m * k), b(k * n), want(m * n), got(m * n);
    for (int i = 0; i < m * k; ++i) a[i] = i + 1;
    for (int i = 0; i < k * n; ++i) b[i] = 9 - 2 * i;
    for (int i = 0; i < m * n; ++i)
        for (int p = 0; p < k; ++p) want[i] += a[p * m + i % m] * b[i / m * k + p];
    float *dA, *dB, *dC;
    cudaMalloc(&dA, m * k * sizeof(float));
    cudaMalloc(&dB, k * n * sizeof(float));
    cudaMalloc(&dC, m * n * sizeof(float));
    cudaMemcpy(dA, a.data(), m * k * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(dB, b.data(), k * n * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemset(dC, 0, m * n * sizeof(float));
#ifdef FIXED
    const int lda = m;
#else
    const int lda = k;
#endif
    cublasHandle_t blas;
    cublasCreate(&blas);
    cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, dA, lda, dB, k, &zero, dC, m);  // <-- here
    cudaMemcpy(got.data(), dC, m * n * sizeof(float), cudaMemcpyDeviceToHost);
    cublasDestroy(blas);
    for (float* d : {dA, dB, dC}) cudaFree(d);
    return got == want ? 0 : 1;
}
