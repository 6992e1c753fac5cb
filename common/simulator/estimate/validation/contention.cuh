// Kernels whose threads meet in a bank, or at an address.
#pragma once

#include "memory.cuh"

template <int row_length>
__global__ void turn(const float* in, float* out, int side) {
    __shared__ float tile[32][row_length];
    tile[threadIdx.y][threadIdx.x] =
        in[(blockIdx.y * 32 + threadIdx.y) * side + blockIdx.x * 32 + threadIdx.x];
    __syncthreads();
    out[(blockIdx.x * 32 + threadIdx.y) * side + blockIdx.y * 32 + threadIdx.x] =
        tile[threadIdx.x][threadIdx.y];
}

__global__ void tree_sum(const float* in, float* sums) {
    __shared__ float partial[512];
    partial[threadIdx.x] = in[global_index()];
    __syncthreads();
    for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
        const unsigned at = 2 * gap * threadIdx.x;
        if (at < blockDim.x) partial[at] += partial[at + gap];
        __syncthreads();
    }
    if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

__global__ void cluster_sums(const float* values, const int* labels, float* sums) {
    atomicAdd(&sums[labels[global_index()]], values[global_index()]);
}

__global__ void shared_cluster_sums(const float* values, const int* labels, float* sums, int n) {
    __shared__ float own[24];
    if (threadIdx.x < 24) own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = global_index(); i < n; i += gridDim.x * blockDim.x) atomicAdd(&own[labels[i]], values[i]);
    __syncthreads();
    if (threadIdx.x < 24) atomicAdd(&sums[threadIdx.x], own[threadIdx.x]);
}

__global__ void warp_maximum(const int* values, int* largest) {
    int mine = values[global_index()];
    for (int distance = 16; distance > 0; distance /= 2)
        mine = max(mine, __shfl_down_sync(~0U, mine, distance));
    if (threadIdx.x % 32 == 0) atomicMax(largest, mine);
}
