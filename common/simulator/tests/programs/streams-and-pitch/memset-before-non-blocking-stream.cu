// expect: stream-order
// cause: stream-order/missing-wait
// A cudaMemset returns early, and a non-blocking stream does not wait for it.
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
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
#ifdef FIXED
    cudaMemsetAsync(data, 0, bytes, stream);
#else
    cudaMemset(data, 0, bytes);
#endif
    scale<<<1, n, 0, stream>>>(data, n);  // <-- here
    cudaStreamSynchronize(stream);
    cudaMemcpy(host, data, bytes, cudaMemcpyDeviceToHost);
    const bool right = host[5] == 0;
    cudaFree(data);
    cudaFreeHost(host);
    return right ? 0 : 1;
}
