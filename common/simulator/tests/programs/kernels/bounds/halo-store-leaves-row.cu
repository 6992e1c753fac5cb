// expect: out-of-bounds
// cause: out-of-bounds/leaves-row
// The rows have no room for the halo, so the last column lands on a cell that another thread writes.
// says: wrote tile[y][x + 1], where x + 1 is 8
__device__ void stage(float tile[][8], int y, int x) {
    if (x == 0) tile[y][0] = -1;
#ifdef FIXED
    if (x < 7) tile[y][x + 1] = x;
#else
    tile[y][x + 1] = x;  // <-- here
#endif
}

__global__ void pad(float* data) {
    __shared__ float tile[9][8];
    stage(tile, threadIdx.y, threadIdx.x);
    __syncthreads();
    data[threadIdx.y * 8 + threadIdx.x] = tile[threadIdx.y][threadIdx.x];
}

int main() {
    float* data;
    cudaMalloc(&data, 256 * sizeof(float));
    cudaMemset(data, 0, 256 * sizeof(float));
    pad<<<1, dim3(8, 8)>>>(data);
    cudaFree(data);
}
