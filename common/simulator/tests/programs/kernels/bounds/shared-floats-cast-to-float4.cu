// expect: misaligned
// cause: misaligned/missing-alignas
// A shared float array follows a counter, and is used as float4.
// says: alignas(16)
__global__ void stage(float4* data) {
    __shared__ int count;
#ifdef FIXED
    __shared__ alignas(16) float tile[128];
#else
    __shared__ float tile[128];
#endif
    if (threadIdx.x == 0) count = 1;
    reinterpret_cast<float4*>(tile)[threadIdx.x] = data[threadIdx.x];  // <-- here
    __syncthreads();
    data[threadIdx.x].x = tile[threadIdx.x] + count;
}

int main() {
    float4* data;
    cudaMalloc(&data, 256 * sizeof(float4));
    cudaMemset(data, 0, 256 * sizeof(float4));
    stage<<<1, 32>>>(data);
    cudaFree(data);
}
