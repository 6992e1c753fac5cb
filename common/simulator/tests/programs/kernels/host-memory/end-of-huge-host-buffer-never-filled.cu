// expect: uninitialized
// Only the first 80 MiB of a buffer of 96 are filled, and the kernel uses its very end.
#include <cuda_runtime.h>

#include <cstdlib>
#include <cstring>

__global__ void twice(const int* in, int* out) {
    out[threadIdx.x] = 2 * in[threadIdx.x];  // <-- here
}

int main() {
    constexpr std::size_t bytes = 96 << 20;
    constexpr std::size_t tail = 1 << 20;
    char* host = static_cast<char*>(std::malloc(bytes));
#ifdef FIXED
    std::memset(host, 0, bytes);
#else
    std::memset(host, 0, 80 << 20);
#endif
    int *in, *out;
    cudaMalloc(&in, tail);
    cudaMalloc(&out, 32 * sizeof(int));
    cudaMemcpy(in, host + bytes - tail, tail, cudaMemcpyHostToDevice);
    twice<<<1, 32>>>(in, out);
    cudaFree(in);
    cudaFree(out);
    std::free(host);
}
