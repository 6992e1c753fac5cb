// expect: stream-order
// cause: stream-order/use-before-allocation
// The pointer is there, so the memory is taken to be.
// says: only when its stream has come to the allocation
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
#ifdef FIXED
    cudaEventRecord(event, first);
    cudaStreamWaitEvent(second, event);
#endif
    fill<<<1, 32, 0, second>>>(data, 1);  // <-- here
    cudaFreeAsync(data, second);
    return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
