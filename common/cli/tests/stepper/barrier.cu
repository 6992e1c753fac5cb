// An answer to bug_barrier in which some threads skip a barrier.
#include "exercises.hpp"

__global__ void copy_kernel(const float* in, float* out, int width) {
    const int i = blockIdx.x * width + threadIdx.x;
    if (threadIdx.x < width) {
        out[i] = in[i];
        __syncthreads();
    }
    __syncthreads();
}

void bug_barrier(const float* in, float* out, int width, int height) {
    if (width > 0 && height > 0) copy_kernel<<<height, 256>>>(in, out, width);
}
