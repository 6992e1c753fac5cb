// expect: uninitialized
// cause: uninitialized/global-memory
// Nothing is ever uploaded, so no missing wait explains the read.
#include <cuda_runtime.h>

__global__ void scale(int* data, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[i] *= 3;  // <-- here
}

int main() {
    const int n = 256;
    const size_t bytes = n * sizeof(int);
    int *host, *data;
    cudaMallocHost(&host, bytes);
    cudaMalloc(&data, bytes);
    for (int i = 0; i < n; ++i) host[i] = i;
    cudaStream_t stream;
    cudaStreamCreate(&stream);
#ifdef FIXED
    cudaMemcpyAsync(data, host, bytes, cudaMemcpyHostToDevice, stream);
#endif
    scale<<<1, n, 0, stream>>>(data, n);
    cudaMemcpy(host, data, bytes, cudaMemcpyDeviceToHost);
    const bool right = host[5] == 15;
    cudaFree(data);
    cudaFreeHost(host);
    return right ? 0 : 1;
}
