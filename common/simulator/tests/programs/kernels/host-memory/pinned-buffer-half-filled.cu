// expect: uninitialized
// cause: uninitialized/unwritten-on-the-host
// Only half of a pinned buffer is cleared before it is uploaded.
// says: data[32]
#include <cstring>

__global__ void square(float* data) {
    data[threadIdx.x] *= data[threadIdx.x];  // <-- here
}

int main() {
    float* data;
    cudaMalloc(&data, 64 * sizeof(float));
    cudaMemset(data, 0, 64 * sizeof(float));
    float* staging;
    cudaMallocHost(&staging, 64 * sizeof(float));
#ifdef FIXED
    memset(staging, 0, 64 * sizeof(float));
#else
    memset(staging, 0, 32 * sizeof(float));
#endif
    cudaMemcpyAsync(data, staging, 64 * sizeof(float), cudaMemcpyHostToDevice);
    square<<<1, 64>>>(data);
    cudaFreeHost(staging);
    cudaFree(data);
}
