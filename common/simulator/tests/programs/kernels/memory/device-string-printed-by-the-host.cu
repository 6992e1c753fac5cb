// expect: device-pointer
// cause: device-pointer/used-on-host
// The C library, which the simulator cannot watch, is handed a device pointer.
#include <cuda_runtime.h>
#include <cstdio>

int main() {
    int* data;
    cudaMalloc(&data, 64 * sizeof(int));
    cudaMemset(data, 0, 64 * sizeof(int));
    char host[4] = {};
#ifdef FIXED
    std::printf("%s", host);
#else
    std::printf("%s%s", host, reinterpret_cast<char*>(data));  // <-- here
#endif
    cudaFree(data);
}
