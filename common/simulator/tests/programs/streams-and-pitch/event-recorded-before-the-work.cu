// expect: stream-order
// cause: stream-order/host-does-not-wait
// The host waits for an event that was recorded before the download was issued.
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
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaEvent_t done;
    cudaEventCreate(&done);
    count_up<<<1, n, 0, stream>>>(data, n);
    cudaEventRecord(done, stream);
    cudaMemcpyAsync(host, data, bytes, cudaMemcpyDeviceToHost, stream);
#ifdef FIXED
    cudaEventRecord(done, stream);
#endif
    cudaEventSynchronize(done);
    const bool right = host[5] == 5;  // <-- here
    cudaFree(data);
    cudaFreeHost(host);
    return right ? 0 : 1;
}
