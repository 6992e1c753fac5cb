// expect: api-misuse
// cause: api-misuse/other-device-stream
// The stream is created before its device is chosen.
// says: stream `stream` belongs to device 0
#include <cuda_runtime.h>

__global__ void fill(int* data, int value) {
    data[threadIdx.x] = value;
}

int main() {
#ifdef FIXED
    cudaSetDevice(1);
#endif
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaSetDevice(1);
    int* data;
    cudaMalloc(&data, 32 * sizeof(int));
    fill<<<1, 32, 0, stream>>>(data, 1);  // <-- here
    cudaFree(data);
    return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
