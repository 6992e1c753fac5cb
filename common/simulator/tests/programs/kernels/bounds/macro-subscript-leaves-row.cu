// expect: out-of-bounds
// The last thread of each row asks a macro for its right neighbour, and gets the start of the next row.
#include <cuda_runtime.h>

#define CELL(y, x) tile[y][x]
#define RIGHT_OF(y, x) CELL(y, (x) + 1)

__global__ void shift(float* out) {
    __shared__ float tile[9][8];
    const int x = threadIdx.x;
    const int y = threadIdx.y;
    CELL(y, x) = 1;
    if (y == 0) CELL(8, x) = 1;
    __syncthreads();
#ifdef FIXED
    out[y * 8 + x] = (&CELL(y, 0))[x + 1];
#else
    out[y * 8 + x] = RIGHT_OF(y, x);  // <-- here
#endif
}

int main() {
    float* out;
    cudaMalloc(&out, 64 * sizeof(float));
    shift<<<1, dim3(8, 8)>>>(out);
    cudaFree(out);
}
