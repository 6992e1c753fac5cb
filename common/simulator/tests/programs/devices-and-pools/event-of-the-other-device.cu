// expect: api-misuse
// cause: api-misuse/other-device-event
// Both events are created while the first device is current.
// says: The event belongs to device 0
#include <cuda_runtime.h>

int main() {
    cudaEvent_t done[2];
    for (int device = 0; device < 2; ++device) {
#ifdef FIXED
        cudaSetDevice(device);
#endif
        cudaEventCreate(&done[device]);
    }
    for (int device = 0; device < 2; ++device) {
        cudaSetDevice(device);
        cudaEventRecord(done[device]);  // <-- here
    }
    return cudaEventSynchronize(done[0]) == cudaSuccess ? 0 : 1;
}
