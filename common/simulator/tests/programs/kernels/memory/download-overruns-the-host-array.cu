// expect: out-of-bounds
// cause: out-of-bounds/copy-too-long
// The host array has room for half of what is copied into it.
// says: has only 128 bytes
#include <cuda_runtime.h>
#include <vector>

int main() {
    int* data;
    cudaMalloc(&data, 64 * sizeof(int));
    cudaMemset(data, 0, 64 * sizeof(int));
#ifdef FIXED
    std::vector<int> host(64);
#else
    std::vector<int> host(32);
#endif
    cudaMemcpy(host.data(), data, 64 * sizeof(int), cudaMemcpyDeviceToHost);  // <-- here
    cudaFree(data);
}
