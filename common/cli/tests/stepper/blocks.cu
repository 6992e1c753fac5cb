// Block 5 reads what block 2 writes, after a launch that it must not be confused with.
#include "print.cuh"

__global__ void pass_on(int* values, int reader) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int own = values[i] + i;
    values[i] = own;
    if (i == reader) {
        const int other = values[70];
        values[i] = other;
    }
}

int main() {
    int* values;
    cudaMalloc(&values, 256 * sizeof(int));
    cudaMemset(values, 0, 256 * sizeof(int));
    pass_on<<<8, 32>>>(values, -1);
    pass_on<<<8, 32>>>(values, 165);
    print("values", values, 256);
    cudaFree(values);
}
