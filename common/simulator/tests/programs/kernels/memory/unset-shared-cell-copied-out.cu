// expect: uninitialized
// cause: uninitialized/shared-memory
// The last cell of the tile is never written, and is copied into a result that the host reads.
// says: tile[64]
#include <cuda_runtime.h>

__global__ void shift(int* data) {
    __shared__ int tile[65];
    tile[threadIdx.x] = data[threadIdx.x];
#ifdef FIXED
    if (threadIdx.x == 0) tile[64] = 0;
#endif
    __syncthreads();
    data[threadIdx.x] = tile[threadIdx.x + 1];  // <-- here
}

int main() {
    int* data;
    int host[64];
    cudaMalloc(&data, sizeof host);
    cudaMemset(data, 0, sizeof host);
    shift<<<1, 64>>>(data);
    cudaMemcpy(host, data, sizeof host, cudaMemcpyDeviceToHost);
    cudaFree(data);
    return host[63] == 0 ? 0 : 1;
}
