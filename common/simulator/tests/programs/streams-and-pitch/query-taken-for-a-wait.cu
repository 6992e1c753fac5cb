// expect: stream-order
// cause: stream-order/host-does-not-wait
// The host asks once whether the stream is done, and reads the result whatever the answer.
#include <cuda_runtime.h>

__global__ void count_up(int* data, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[i] = i;
}

int main() {
    const int n = 256;
    const size_t bytes = n * sizeof(int);
    int *host, *data;
    cudaMallocHost(&host, bytes);
    cudaMalloc(&data, bytes);
    for (int i = 0; i < n; ++i) host[i] = i;
    count_up<<<1, n>>>(data, n);
    cudaMemcpyAsync(host, data, bytes, cudaMemcpyDeviceToHost);
#ifdef FIXED
    while (cudaStreamQuery(nullptr) == cudaErrorNotReady) continue;
#else
    cudaStreamQuery(nullptr);
#endif
    const bool right = host[5] == 5;  // <-- here
    cudaFree(data);
    cudaFreeHost(host);
    return right ? 0 : 1;
}
