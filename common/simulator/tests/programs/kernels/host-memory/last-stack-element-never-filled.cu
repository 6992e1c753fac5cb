// expect: uninitialized
// cause: uninitialized/unwritten-on-the-host
// The loop that fills a local array stops one short.
// says: data[63]
__global__ void square(float* data) {
    data[threadIdx.x] *= data[threadIdx.x];  // <-- here
}

int main() {
    float* data;
    cudaMalloc(&data, 64 * sizeof(float));
    cudaMemset(data, 0, 64 * sizeof(float));
    float values[64];
#ifdef FIXED
    for (int i = 0; i < 64; ++i) values[i] = i;
#else
    for (int i = 0; i < 63; ++i) values[i] = i;
#endif
    cudaMemcpy(data, values, sizeof values, cudaMemcpyHostToDevice);
    square<<<1, 64>>>(data);
    cudaFree(data);
}
