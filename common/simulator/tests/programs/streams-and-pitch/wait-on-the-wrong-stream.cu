// expect: stream-order
// cause: stream-order/wrong-stream-waits
// The stream that recorded the event waits for it, instead of the one that needs the data.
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
    cudaMemcpyAsync(data, host, bytes, cudaMemcpyHostToDevice, copy);
    cudaEventRecord(ready, copy);
#ifdef FIXED
    cudaStreamWaitEvent(compute, ready);
#else
    cudaStreamWaitEvent(copy, ready);
#endif
    scale<<<1, n, 0, compute>>>(data, n);  // <-- here
    cudaMemcpy(host, data, bytes, cudaMemcpyDeviceToHost);
    const bool right = host[5] == 15;
    cudaFree(data);
    cudaFreeHost(host);
    return right ? 0 : 1;
}
