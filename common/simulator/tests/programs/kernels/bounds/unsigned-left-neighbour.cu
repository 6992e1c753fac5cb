// expect: out-of-bounds
// cause: out-of-bounds/unsigned-below-zero
// threadIdx.x is unsigned, so the first thread's left neighbour is not at -1.
// says: -1 after an unsigned overflow
__global__ void shift(float* data) {
    __shared__ float cells[32];
    cells[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
#ifdef FIXED
    if (threadIdx.x > 0) data[threadIdx.x] = cells[threadIdx.x - 1];
#else
    data[threadIdx.x] = cells[threadIdx.x - 1];  // <-- here
#endif
}

int main() {
    float* data;
    cudaMalloc(&data, 256 * sizeof(float));
    cudaMemset(data, 0, 256 * sizeof(float));
    shift<<<1, 32>>>(data);
    cudaFree(data);
}
