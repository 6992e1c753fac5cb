// expect: none
// Nothing is wrong: every thread that finds a descent stores the same value, to a shared flag and to a
// volatile global one.
#include <cuda_runtime.h>

__device__ int key(int i) {
    return i % 50;
}

__global__ void findDescents(volatile int* anywhere, int* inBlock) {
    __shared__ int here;
    if (threadIdx.x == 0) here = 0;
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (key(i) > key(i + 1)) {
        here = 1;
        *anywhere = 1;
    }
    __syncthreads();
    if (threadIdx.x == 0) inBlock[blockIdx.x] = here;
}

int main() {
    int *dFlags, got[5];
    cudaMalloc(&dFlags, sizeof(got));
    cudaMemset(dFlags, 0, sizeof(got));
    findDescents<<<4, 128>>>(dFlags, dFlags + 1);
    cudaMemcpy(got, dFlags, sizeof(got), cudaMemcpyDeviceToHost);
    cudaFree(dFlags);
    for (int flag : got)
        if (flag != 1) return 1;
    return 0;
}
