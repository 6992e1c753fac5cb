// expect: device-pointer
// cause: device-pointer/other-device
// Peer access goes one way, from the current device.
// says: cudaDeviceEnablePeerAccess(0, 0) while device 1 is current
#include <cuda_runtime.h>

__global__ void fill(int* data, int value) {
    data[threadIdx.x] = value;  // <-- here
}

int main() {
    int* data;
    cudaMalloc(&data, 32 * sizeof(int));
    cudaDeviceEnablePeerAccess(1, 0);
    cudaSetDevice(1);
#ifdef FIXED
    cudaDeviceEnablePeerAccess(0, 0);
#endif
    fill<<<1, 32>>>(data, 1);
    cudaFree(data);
    return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
