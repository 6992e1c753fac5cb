// expect: stream-order
// cause: stream-order/missing-wait
// The copy is in a stream of the device that receives.
// says: The streams of two devices do not wait for each other
#include <cuda_runtime.h>

__global__ void fill(int* data, int value) {
    data[threadIdx.x] = value;
}

int main() {
    int *source, *copy;
    cudaEvent_t filled;
    cudaEventCreate(&filled);
    cudaMalloc(&source, 32 * sizeof(int));
    fill<<<1, 32>>>(source, 1);
    cudaEventRecord(filled);
    cudaSetDevice(1);
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMalloc(&copy, 32 * sizeof(int));
#ifdef FIXED
    cudaStreamWaitEvent(stream, filled);
#endif
    cudaMemcpyPeerAsync(copy, 1, source, 0, 32 * sizeof(int), stream);  // <-- here
    cudaStreamSynchronize(stream);
    cudaFree(source);
    cudaFree(copy);
    return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
