// Sums and maxima over a warp or a block, as in chapter 07, except that every thread gets the result. All the
// threads of the warp or block must make the call. The block has one dimension, and whole warps.
#pragma once

#include <cmath>

inline constexpr int warp_size = 32;

// In each round a lane trades with a partner, so both have the combined value.
template <typename Combine>
__device__ float warp_reduce(float value, Combine combine) {
    for (int distance = warp_size / 2; distance > 0; distance /= 2) {
        value = combine(value, __shfl_xor_sync(0xffffffff, value, distance));
    }
    return value;
}

template <typename Combine>
__device__ float block_reduce(float value, float neutral, Combine combine) {
    __shared__ float of_warp[warp_size];
    const int lane = threadIdx.x % warp_size;
    const int warps = blockDim.x / warp_size;
    value = warp_reduce(value, combine);
    if (lane == 0) {
        of_warp[threadIdx.x / warp_size] = value;
    }
    __syncthreads();
    value = lane < warps ? of_warp[lane] : neutral;
    __syncthreads();  // The next call writes of_warp again.
    return warp_reduce(value, combine);
}

__device__ inline float warp_sum(float value) {
    return warp_reduce(value, [](float a, float b) { return a + b; });
}

__device__ inline float warp_max(float value) {
    return warp_reduce(value, [](float a, float b) { return fmaxf(a, b); });
}

__device__ inline float block_sum(float value) {
    return block_reduce(value, 0.0f, [](float a, float b) { return a + b; });
}

__device__ inline float block_max(float value) {
    return block_reduce(value, -INFINITY, [](float a, float b) { return fmaxf(a, b); });
}
