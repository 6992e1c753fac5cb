// Attention with a causal mask, in three kernels. The scores go through global memory.
#include "block_reduce.hpp"
#include "cuda_check.hpp"
#include "exercises.hpp"

// In each kernel, a block has one query of one head.
constexpr int threads = head_size;

__global__ void scores_kernel(const __half* q, const __half* k, float* scores, int length) {
    const int query = blockIdx.x;
    const size_t first_row = static_cast<size_t>(blockIdx.y) * length;  // Of this head.
    const __half* query_row = q + (first_row + query) * head_size;
    for (int key = threadIdx.x; key < length; key += threads) {
        const __half* key_row = k + (first_row + key) * head_size;
        float score = -INFINITY;
        if (key <= query) {
            float product = 0.0f;
            for (int d = 0; d < head_size; ++d) {
                product += __half2float(query_row[d]) * __half2float(key_row[d]);
            }
            score = product * score_scale;
        }
        scores[(first_row + query) * length + key] = score;
    }
}

// Chapter 18's softmax, in place. Every query sees itself, so no row is all masked.
__global__ void softmax_kernel(float* scores, int length) {
    float* row = scores + (static_cast<size_t>(blockIdx.y) * length + blockIdx.x) * length;
    float largest = -INFINITY;
    for (int key = threadIdx.x; key < length; key += threads) {
        largest = fmaxf(largest, row[key]);
    }
    largest = block_max(largest);
    float sum = 0.0f;
    for (int key = threadIdx.x; key < length; key += threads) {
        sum += expf(row[key] - largest);
    }
    sum = block_sum(sum);
    for (int key = threadIdx.x; key < length; key += threads) {
        row[key] = expf(row[key] - largest) / sum;
    }
}

// A thread has one element of the result.
__global__ void mix_kernel(const float* weights, const __half* v, __half* out, int length) {
    const int query = blockIdx.x;
    const size_t first_row = static_cast<size_t>(blockIdx.y) * length;
    const float* row = weights + (first_row + query) * length;
    float mixed = 0.0f;
    for (int key = 0; key <= query; ++key) {
        mixed += row[key] * __half2float(v[(first_row + key) * head_size + threadIdx.x]);
    }
    out[(first_row + query) * head_size + threadIdx.x] = __float2half(mixed);
}

void plain_attention(const __half* q, const __half* k, const __half* v, __half* out, float* scores, int heads,
                     int length) {
    const dim3 grid(length, heads);
    scores_kernel<<<grid, threads>>>(q, k, scores, length);
    softmax_kernel<<<grid, threads>>>(scores, length);
    mix_kernel<<<grid, threads>>>(scores, v, out, length);
    CUDA_CHECK(cudaGetLastError());
}
