// expect: stream-order
// cause: stream-order/free-while-in-use
// cudaFree is taken to wait, as it does for memory from cudaMalloc.
// says: it does not wait for memory that came from cudaMallocAsync
#include <cuda_runtime.h>

__global__ void fill(int* data, int value) {
    data[threadIdx.x] = value;
}

int main() {
    int* data;
    cudaMallocAsync(&data, 32 * sizeof(int), nullptr);
    fill<<<1, 32>>>(data, 1);
#ifdef FIXED
    cudaStreamSynchronize(nullptr);
#endif
    cudaFree(data);  // <-- here
    return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
