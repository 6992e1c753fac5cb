// expect: stream-order
// cause: stream-order/wait-before-record
// The kernel and its wait are issued first, and the upload and its record only afterwards.
#include <cuda_runtime.h>

__global__ void scale(int* data, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[i] *= 3;
}

int main() {
    const int n = 256;
    const size_t bytes = n * sizeof(int);
    int *host, *data;
    cudaMallocHost(&host, bytes);
    cudaMalloc(&data, bytes);
    for (int i = 0; i < n; ++i) host[i] = i;
    cudaStream_t copy, compute;
    cudaStreamCreate(&copy);
    cudaStreamCreate(&compute);
    cudaEvent_t ready;
    cudaEventCreate(&ready);
#ifndef FIXED
    cudaStreamWaitEvent(compute, ready);
    scale<<<1, n, 0, compute>>>(data, n);
#endif
    cudaMemcpyAsync(data, host, bytes, cudaMemcpyHostToDevice, copy);  // <-- here
    cudaEventRecord(ready, copy);
#ifdef FIXED
    cudaStreamWaitEvent(compute, ready);
    scale<<<1, n, 0, compute>>>(data, n);
#endif
    cudaMemcpy(host, data, bytes, cudaMemcpyDeviceToHost);
    const bool right = host[5] == 15;
    cudaFree(data);
    cudaFreeHost(host);
    return right ? 0 : 1;
}
