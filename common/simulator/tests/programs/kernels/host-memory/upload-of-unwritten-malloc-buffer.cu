// expect: uninitialized
// cause: uninitialized/unwritten-on-the-host
// The host fills a but forgets b, uploads both, and the kernel adds them.
#include <cuda_runtime.h>
#include <cstdlib>

__global__ void add(const float* a, const float* b, float* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];  // <-- here
}

int main() {
    const int n = 500;
    const size_t bytes = n * sizeof(float);
    float *a = (float*)malloc(bytes), *b = (float*)malloc(bytes), *c = (float*)malloc(bytes);
    for (int i = 0; i < n; ++i) {
        a[i] = i;
#ifdef FIXED
        b[i] = 2 * i;
#endif
    }
    float *dA, *dB, *dC;
    cudaMalloc(&dA, bytes);
    cudaMalloc(&dB, bytes);
    cudaMalloc(&dC, bytes);
    cudaMemcpy(dA, a, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(dB, b, bytes, cudaMemcpyHostToDevice);  // <-- here
    add<<<4, 128>>>(dA, dB, dC, n);
    cudaMemcpy(c, dC, bytes, cudaMemcpyDeviceToHost);
    int wrong = 0;
    for (int i = 0; i < n; ++i) wrong += c[i] != 3 * i;
    cudaFree(dA);
    cudaFree(dB);
    cudaFree(dC);
    free(a);
    free(b);
    free(c);
    return wrong != 0;
}
