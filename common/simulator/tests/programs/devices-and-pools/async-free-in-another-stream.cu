// expect: stream-order
// cause: stream-order/free-while-in-use
// The free is in the stream that allocated, and the last use in another.
// says: cudaFreeAsync frees data.
#include <cuda_runtime.h>

__global__ void fill(int* data, int value) {
    data[threadIdx.x] = value;
}

int main() {
    cudaStream_t first, second;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaEvent_t event;
    cudaEventCreate(&event);
    int* data;
    cudaMallocAsync(&data, 32 * sizeof(int), first);
    cudaStreamSynchronize(first);
    fill<<<1, 32, 0, second>>>(data, 1);
#ifdef FIXED
    cudaEventRecord(event, second);
    cudaStreamWaitEvent(first, event);
#endif
    cudaFreeAsync(data, first);  // <-- here
    return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
