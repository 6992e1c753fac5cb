// expect: uninitialized
// cause: uninitialized/local-variable
// The accumulator is declared but never set to zero.
#include <cuda_runtime.h>

__global__ void row_sums(int* data, int columns) {
#ifdef FIXED
    float sum = 0;
#else
    float sum;  // <-- here
#endif
    for (int k = 0; k < columns; ++k) sum += data[k];  // <-- here
    data[columns] = sum;                               // <-- here
}

int main() {
    int* data;
    cudaMalloc(&data, 64 * sizeof(int));
    cudaMemset(data, 0, 64 * sizeof(int));
    row_sums<<<1, 1>>>(data, 8);
    cudaFree(data);
}
