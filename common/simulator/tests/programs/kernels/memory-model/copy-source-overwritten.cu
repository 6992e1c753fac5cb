// expect: race
// cause: race/async-copy-source-overwritten
// Each thread overwrites its element while its own copy may still be reading it.
#include <cuda_pipeline.h>

__global__ void kernel(int* data) {
    __shared__ int tile[64];
    const int t = threadIdx.x;
    __pipeline_memcpy_async(&tile[t], &data[t], sizeof(int));
    __pipeline_commit();
#ifdef FIXED
    __pipeline_wait_prior(0);
#endif
    data[t] = -1;  // <-- here
    __pipeline_wait_prior(0);
    data[64 + t] = tile[t];
}

int main() {
    int* data;
    cudaMalloc(&data, 1024 * sizeof(int));
    cudaMemset(data, 0, 1024 * sizeof(int));
    kernel<<<1, 64>>>(data);
    cudaFree(data);
}
