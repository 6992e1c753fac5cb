// Attention that never stores its scores. A block has several queries, and takes the keys and values through
// shared memory, a tile at a time. Each query keeps an online softmax in its warp's registers.
#include <cfloat>

#include "block_reduce.hpp"
#include "cuda_check.hpp"
#include "exercises.hpp"

constexpr int block_queries = 16;  // One for each warp.
constexpr int threads = block_queries * warp_size;
constexpr int tile_keys = warp_size;
constexpr int per_lane = head_size / warp_size;

// One more column puts the rows of a tile in different banks.
template <int rows>
using Tile = float[rows][head_size + 1];

// The block copies a head's rows from `top` on. What lies beyond the head becomes 0.
template <int rows>
__device__ void load_tile(Tile<rows>& tile, const __half* head, int top, int length) {
    for (int i = threadIdx.x; i < rows * head_size; i += threads) {
        const int row = i / head_size;
        tile[row][i % head_size] = top + row < length ? __half2float(head[top * head_size + i]) : 0.0f;
    }
}

__global__ void attention_kernel(const __half* q, const __half* k, const __half* v, __half* out, int length,
                                 bool causal) {
    __shared__ Tile<block_queries> queries;
    __shared__ Tile<tile_keys> keys;
    __shared__ Tile<tile_keys> values;
    const size_t head = static_cast<size_t>(blockIdx.y) * length * head_size;
    const int first_query = blockIdx.x * block_queries;
    const int warp = threadIdx.x / warp_size;
    const int lane = threadIdx.x % warp_size;
    const int query = first_query + warp;
    load_tile(queries, q + head, first_query, length);

    float largest = -FLT_MAX;
    float sum = 0.0f;
    float weighted[per_lane] = {};
    // With the mask, no query of this block sees the keys after its last one.
    const int end = causal ? min(first_query + block_queries, length) : length;
    for (int start = 0; start < end; start += tile_keys) {
        load_tile(keys, k + head, start, length);
        load_tile(values, v + head, start, length);
        __syncthreads();

        // Here a lane has one key.
        float product = 0.0f;
        for (int d = 0; d < head_size; ++d) {
            product += queries[warp][d] * keys[lane][d];
        }
        const int key = start + lane;
        const bool is_seen = key < length && (!causal || key <= query);
        const float score = is_seen ? product * score_scale : -INFINITY;

        const float new_largest = fmaxf(largest, warp_max(score));
        const float rescale = expf(largest - new_largest);
        const float weight = expf(score - new_largest);
        sum = sum * rescale + warp_sum(weight);
        largest = new_largest;

        // From here on a lane has four elements of the result, and needs every lane's weight.
        for (int i = 0; i < per_lane; ++i) {
            weighted[i] *= rescale;
        }
        for (int j = 0; j < tile_keys; ++j) {
            const float weight_of_j = __shfl_sync(0xffffffff, weight, j);
            for (int i = 0; i < per_lane; ++i) {
                weighted[i] += weight_of_j * values[j][i * warp_size + lane];
            }
        }
        __syncthreads();
    }

    if (query < length) {
        for (int i = 0; i < per_lane; ++i) {
            out[head + query * head_size + i * warp_size + lane] = __float2half(weighted[i] / sum);
        }
    }
}

void flash_attention(const __half* q, const __half* k, const __half* v, __half* out, int heads, int length,
                     bool causal) {
    const dim3 grid((length + block_queries - 1) / block_queries, heads);
    attention_kernel<<<grid, threads>>>(q, k, v, out, length, causal);
    CUDA_CHECK(cudaGetLastError());
}
