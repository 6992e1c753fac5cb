// expect: nan
// says: computed expf(
// The row's maximum is not taken off before expf, so a score above 88.7 becomes infinity and its weight NaN.
#include <cuda_runtime.h>
#include <cmath>
#include <vector>

__global__ void softmaxRows(const float* scores, float* weights, int cols) {
    const float* in = scores + blockIdx.x * cols;
    float* out = weights + blockIdx.x * cols;
    float top = 0.0f, total = 0.0f;
#ifdef FIXED
    top = -INFINITY;
    for (int c = threadIdx.x; c < cols; c += 32) top = fmaxf(top, in[c]);
    for (int d = 16; d > 0; d /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, d));
#endif
    for (int c = threadIdx.x; c < cols; c += 32) {
        out[c] = expf(in[c] - top);  // <-- here
        total += out[c];
    }
    for (int d = 16; d > 0; d /= 2) total += __shfl_xor_sync(~0u, total, d);
    for (int c = threadIdx.x; c < cols; c += 32) out[c] /= total;
}

int main() {
    const int rows = 4, cols = 200;
    std::vector<float> h(rows * cols);
    for (int i = 0; i < rows * cols; ++i)
        h[i] = 0.25f * (i / cols) * (i % cols);  // a bias that grows with position
    float *dIn, *dOut;
    cudaMalloc(&dIn, h.size() * sizeof(float));
    cudaMalloc(&dOut, h.size() * sizeof(float));
    cudaMemcpy(dIn, h.data(), h.size() * sizeof(float), cudaMemcpyHostToDevice);
    softmaxRows<<<rows, 32>>>(dIn, dOut, cols);
    cudaMemcpy(h.data(), dOut, h.size() * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(dIn);
    cudaFree(dOut);
    double sum = 0;
    for (float w : h) sum += w;
    return std::fabs(sum - rows) < 1e-3 ? 0 : 1;
}
