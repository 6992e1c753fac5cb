// expect: race
// cause: race/missing-barrier-in-loop
// The last warp of a reduction relies on volatile and on running in step.
// says: volatile or not
#include <cuda_runtime.h>

__global__ void sum(int* data) {
    __shared__ volatile int part[64];
    const int t = threadIdx.x;
    part[t] = data[t];
    __syncthreads();
    if (t >= 32) return;
    for (int half = 32; half > 0; half /= 2) {
        if (t < half) part[t] = part[t] + part[t + half];  // <-- here
#ifdef FIXED
        __syncwarp();
#endif
    }
    if (t == 0) data[0] = part[0];
}

int main() {
    int* data;
    cudaMalloc(&data, 64 * sizeof(int));
    cudaMemset(data, 0, 64 * sizeof(int));
    sum<<<1, 64>>>(data);
    cudaFree(data);
}
