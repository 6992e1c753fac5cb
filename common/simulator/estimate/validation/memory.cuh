// Kernels that global memory limits.
#pragma once

__device__ inline int global_index() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void downsample(const float* in, float* out, int step) {
    out[global_index()] = in[global_index() * step];
}

__global__ void row_sums(const float* matrix, float* sums, int width) {
    float sum = 0;
    for (int column = 0; column < width; ++column) sum += matrix[global_index() * width + column];
    sums[global_index()] = sum;
}

__global__ void gather(const float* table, const int* indices, float* out) {
    out[global_index()] = table[indices[global_index()]];
}

// Threads that share an index write the same value.
__global__ void scatter(const float* in, const int* indices, float* table) {
    table[indices[global_index()]] = in[0];
}

__global__ void jacobi(const float* in, float* out, int side) {
    const int x = global_index();
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x == 0 || y == 0 || x == side - 1 || y == side - 1) return;
    const int at = y * side + x;
    out[at] = 0.25f * (in[at - 1] + in[at + 1] + in[at - side] + in[at + side]);
}

__global__ void scale_all(const float* in, float* out, int n) {
    for (int i = global_index(); i < n; i += gridDim.x * blockDim.x) out[i] = 3 * in[i] + 1;
}

__global__ void norm_in_one_block(const float* in, float* out, int n) {
    float sum = 0;
    for (int i = threadIdx.x; i < n; i += blockDim.x) sum += in[i] * in[i];
    out[threadIdx.x] = sum;
}
