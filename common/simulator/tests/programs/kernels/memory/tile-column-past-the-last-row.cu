// expect: out-of-bounds
// cause: out-of-bounds/past-the-end
// A two-dimensional shared tile is one row too short for the block.
// says: tile[7][0], but tile has only 7 rows of 8 elements
#include <cuda_runtime.h>

#ifdef FIXED
constexpr int rows = 8;
#else
constexpr int rows = 7;
#endif

__global__ void stage(int* data) {
    __shared__ int tile[rows][8];
    tile[threadIdx.y][threadIdx.x] = 1;  // <-- here
    __syncthreads();
    data[threadIdx.y * 8 + threadIdx.x] = tile[0][threadIdx.x];
}

int main() {
    int* data;
    cudaMalloc(&data, 64 * sizeof(int));
    cudaMemset(data, 0, 64 * sizeof(int));
    stage<<<1, dim3(8, 8)>>>(data);
    cudaFree(data);
}
