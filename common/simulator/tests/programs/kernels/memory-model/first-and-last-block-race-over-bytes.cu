// expect: race
// cause: race/between-blocks
// The last thread of a 16-million-thread launch copies byte 0 as padding, while the first thread of the same
// launch writes it.
#include <cuda_runtime.h>

constexpr int N = 16 << 20;

__device__ unsigned char pattern(int i) {
    return i * 7 + 3;
}

__global__ void fillRing(unsigned char* ring) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    ring[i] = pattern(i);  // <-- here
#ifdef FIXED
    if (i == N - 1) ring[N] = pattern(0);
#else
    if (i == N - 1) ring[N] = ring[0];  // <-- here
#endif
}

int main() {
    unsigned char *dRing, got = 0;
    cudaMalloc(&dRing, N + 1);
    cudaMemset(dRing, 0, N + 1);
    fillRing<<<N / 256, 256>>>(dRing);
    cudaMemcpy(&got, dRing + N, 1, cudaMemcpyDeviceToHost);
    cudaFree(dRing);
    return got == 3 ? 0 : 1;
}
