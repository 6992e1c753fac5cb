// expect: out-of-bounds
// cause: out-of-bounds/leaves-row
// The inner loop over a filter in constant memory runs one too far.
// says: weights[r][c], where c is 3
__constant__ float weights[3][3];

__global__ void total(float* data) {
    for (unsigned r = 0; r < 3; ++r) {
#ifdef FIXED
        for (size_t c = 0; c < 3; ++c) *data += weights[r][c];
#else
        for (size_t c = 0; c <= 3; ++c) *data += weights[r][c];  // <-- here
#endif
    }
}

int main() {
    float* data;
    cudaMalloc(&data, 256 * sizeof(float));
    cudaMemset(data, 0, 256 * sizeof(float));
    total<<<1, 1>>>(data);
    cudaFree(data);
}
