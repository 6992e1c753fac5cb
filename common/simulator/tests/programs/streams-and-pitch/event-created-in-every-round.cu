// expect: leak
// cause: leak/handles
// Each round creates an event and never destroys it.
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
    for (int round = 0; round < 10; ++round) {
        cudaEvent_t done;
        cudaEventCreate(&done);  // <-- here
        count_up<<<1, n>>>(data, n);
        cudaEventRecord(done);
        cudaEventSynchronize(done);
#ifdef FIXED
        cudaEventDestroy(done);
#endif
    }
    cudaMemcpy(host, data, bytes, cudaMemcpyDeviceToHost);
    const bool right = host[5] == 5;
    cudaFree(data);
    cudaFreeHost(host);
    return right ? 0 : 1;
}
