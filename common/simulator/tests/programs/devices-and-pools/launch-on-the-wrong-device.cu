// expect: device-pointer
// cause: device-pointer/other-device
// The second loop does not choose its device.
// says: is in the memory of device 0
#include <cuda_runtime.h>

__global__ void fill(int* data, int value) {
    data[threadIdx.x] = value;  // <-- here
}

int main() {
    int* data[2];
    for (int device = 0; device < 2; ++device) {
        cudaSetDevice(device);
        cudaMalloc(&data[device], 32 * sizeof(int));
    }
    for (int device = 0; device < 2; ++device) {
#ifdef FIXED
        cudaSetDevice(device);
#endif
        fill<<<1, 32>>>(data[device], device);
    }
    for (int* each : data) cudaFree(each);
    return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
