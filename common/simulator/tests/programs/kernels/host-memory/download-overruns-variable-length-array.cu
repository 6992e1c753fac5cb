// expect: out-of-bounds
// cause: out-of-bounds/copy-too-long
// says: sums
// The host's array has a float for each block, and the download takes one for each thread.
#include <cuda_runtime.h>

__global__ void number(float* out) {
    out[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

int main(int argc, char**) {
    const int blocks = 3 + argc;
    float* out;
    cudaMalloc(&out, blocks * 32 * sizeof(float));
    number<<<blocks, 32>>>(out);
    float first[2][blocks];
    float sums[blocks];
    cudaMemcpy(first, out, sizeof first, cudaMemcpyDeviceToHost);
#ifdef FIXED
    cudaMemcpy(sums, out, blocks * sizeof(float), cudaMemcpyDeviceToHost);
#else
    cudaMemcpy(sums, out, blocks * 32 * sizeof(float), cudaMemcpyDeviceToHost);  // <-- here
#endif
    cudaFree(out);
    return sums[blocks - 1] != first[1][0];
}
