// expect: api-misuse
// cause: api-misuse/call-in-host-function
// A host function in a stream frees device memory.
#include <cuda_runtime.h>

void tidy_up([[maybe_unused]] void* data) {
#ifndef FIXED
    cudaFree(data);  // <-- here
#endif
}

int main() {
    int* data;
    cudaMalloc(&data, sizeof(int));
    cudaLaunchHostFunc(nullptr, tidy_up, data);
    cudaDeviceSynchronize();
    return cudaFree(data) == cudaSuccess ? 0 : 1;
}
