// expect: out-of-bounds
// cause: out-of-bounds/leaves-row
// The last column is taken to be the number of columns.
// says: sums[row][columns], where columns is 4
constexpr int columns = 4;

__global__ void pick(float* data) {
    float sums[3][columns] = {};
    const int row = threadIdx.x;
#ifdef FIXED
    data[row] = sums[row][columns - 1];
#else
    data[row] = sums[row][columns];  // <-- here
#endif
}

int main() {
    float* data;
    cudaMalloc(&data, 256 * sizeof(float));
    cudaMemset(data, 0, 256 * sizeof(float));
    pick<<<1, 2>>>(data);
    cudaFree(data);
}
