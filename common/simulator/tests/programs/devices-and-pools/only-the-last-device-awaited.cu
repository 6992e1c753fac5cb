// expect: stream-order
// cause: stream-order/host-does-not-wait
// cudaDeviceSynchronize is taken to wait for every device.
// says: waits only for the current device, and that was device 1
#include <cuda_runtime.h>

__global__ void fill(int* data, int value) {
    data[threadIdx.x] = value;
}

int main() {
    int* data;
    cudaMallocManaged(&data, 64 * sizeof(int));
    for (int device = 0; device < 2; ++device) {
        cudaSetDevice(device);
        fill<<<1, 32>>>(data + 32 * device, 7);
    }
    cudaDeviceSynchronize();
#ifdef FIXED
    cudaSetDevice(0);
    cudaDeviceSynchronize();
#endif
    const bool right = data[0] == 7 && data[63] == 7;  // <-- here
    cudaFree(data);
    return right ? 0 : 1;
}
