// expect: out-of-bounds
// cause: out-of-bounds/copy-too-long
// says: taps
// The array is aligned more strictly than the stack, so the compiler finds it by another register.
#include <cuda_runtime.h>

int main() {
    alignas(64) float taps[8] = {1, 2, 3, 4, 4, 3, 2, 1};
    float* device_taps;
    cudaMalloc(&device_taps, 16 * sizeof(float));
#ifdef FIXED
    cudaMemcpy(device_taps, taps, sizeof taps, cudaMemcpyHostToDevice);
#else
    cudaMemcpy(device_taps, taps, 16 * sizeof(float), cudaMemcpyHostToDevice);  // <-- here
#endif
    cudaFree(device_taps);
}
