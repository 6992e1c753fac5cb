// Attention for one query in each head, against a long cache. Split each head's keys among several blocks,
// and then merge what they found.
#include <algorithm>
#include <cfloat>

#include "block_reduce.hpp"
#include "cuda_check.hpp"
#include "exercises.hpp"

constexpr int warps = 4;
constexpr int threads = warps * warp_size;
constexpr int per_lane = head_size / warp_size;
constexpr int batch = 8;          // Keys that a warp loads together, to keep the memory busy.
constexpr int fewest_keys = 256;  // For a block, to make its Partial worthwhile.
static_assert(threads == head_size, "in a merge, a thread has one element");

// A lane's part of a row, which one load fetches.
struct alignas(8) Part {
    __half at[per_lane];
};

// The whole warp calls this, and every lane gets the result.
__device__ float dot(Part one, Part other) {
    float product = 0.0f;
    for (int i = 0; i < per_lane; ++i) {
        product += __half2float(one.at[i]) * __half2float(other.at[i]);
    }
    return warp_sum(product);
}

// A block combines several partial results into one. Each thread gets the `weighted` of its own element.
struct Merged {
    __device__ Merged(const Partial* partials, int count) {
#pragma unroll 32
        for (int i = 0; i < count; ++i) {
            largest = fmaxf(largest, partials[i].largest);
        }
#pragma unroll 32
        for (int i = 0; i < count; ++i) {
            const float rescale = expf(partials[i].largest - largest);
            sum += partials[i].sum * rescale;
            weighted += partials[i].weighted[threadIdx.x] * rescale;
        }
    }

    float largest = -FLT_MAX;
    float sum = 0.0f;
    float weighted = 0.0f;
};

// A block has `split_keys` keys of one head, and its warps take turns at them.
__global__ void split_kernel(const Part* q, const Part* keys, const Part* values, Partial* partials,
                             int length, int capacity, int split_keys) {
    const int head = blockIdx.y;
    const int warp = threadIdx.x / warp_size;
    const int lane = threadIdx.x % warp_size;
    const Part query = q[head * warp_size + lane];
    const int start = blockIdx.x * split_keys;
    const int end = min(start + split_keys, length);

    float largest = -FLT_MAX;
    float sum = 0.0f;
    float weighted[per_lane] = {};
    for (int first = start + warp * batch; first < end; first += warps * batch) {
        Part some_keys[batch];
        Part some_values[batch];
#pragma unroll
        for (int j = 0; j < batch; ++j) {
            const int row = min(first + j, end - 1);
            const size_t index = (static_cast<size_t>(head) * capacity + row) * warp_size + lane;
            some_keys[j] = keys[index];
            some_values[j] = values[index];
        }
#pragma unroll
        for (int j = 0; j < batch; ++j) {
            const float product = dot(query, some_keys[j]);
            const float score = first + j < end ? product * score_scale : -INFINITY;
            const float new_largest = fmaxf(largest, score);
            const float rescale = __expf(largest - new_largest);
            const float weight = __expf(score - new_largest);
            sum = sum * rescale + weight;
            for (int i = 0; i < per_lane; ++i) {
                weighted[i] = weighted[i] * rescale + weight * __half2float(some_values[j].at[i]);
            }
            largest = new_largest;
        }
    }

    __shared__ Partial of_warp[warps];
    for (int i = 0; i < per_lane; ++i) {
        of_warp[warp].weighted[lane * per_lane + i] = weighted[i];
    }
    if (lane == 0) {
        of_warp[warp].largest = largest;
        of_warp[warp].sum = sum;
    }
    __syncthreads();

    const Merged merged(of_warp, warps);
    Partial& of_block = partials[head * most_splits + blockIdx.x];
    of_block.weighted[threadIdx.x] = merged.weighted;
    if (threadIdx.x == 0) {
        of_block.largest = merged.largest;
        of_block.sum = merged.sum;
    }
}

// A block has a head.
__global__ void merge_kernel(const Partial* partials, __half* out, int splits) {
    const Merged merged(partials + blockIdx.x * most_splits, splits);
    out[blockIdx.x * head_size + threadIdx.x] = __float2half(merged.weighted / merged.sum);
}

void decode_attention(const __half* q, const __half* keys, const __half* values, __half* out,
                      Partial* partials, int heads, int length, int capacity) {
    const auto parts = [](const __half* halves) { return reinterpret_cast<const Part*>(halves); };
    const int split_keys = std::max((length + most_splits - 1) / most_splits, fewest_keys);
    const int splits = (length + split_keys - 1) / split_keys;
    split_kernel<<<dim3(splits, heads), threads>>>(parts(q), parts(keys), parts(values), partials, length,
                                                   capacity, split_keys);
    merge_kernel<<<heads, threads>>>(partials, out, splits);
    CUDA_CHECK(cudaGetLastError());
}
