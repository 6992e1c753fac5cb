// expect: device-pointer
// cause: device-pointer/used-on-host
// The result is read through the device pointer instead of being copied back.
// says: read data[3]
#include <cuda_runtime.h>

int main() {
    int* data;
    cudaMalloc(&data, 64 * sizeof(int));
    cudaMemset(data, 0, 64 * sizeof(int));
    int first = 0;
#ifdef FIXED
    cudaMemcpy(&first, data + 3, sizeof first, cudaMemcpyDeviceToHost);
#else
    first = data[3];  // <-- here
#endif
    cudaFree(data);
}
