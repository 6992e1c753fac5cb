// Flash attention with both products on the tensor cores. A warp has 32 queries. Its scores stay in the
// registers where the first product left them, and become the left factor of the second.
#include <cfloat>

#include "async_tiles.hpp"
#include "cuda_check.hpp"
#include "exercises.hpp"

constexpr int warps = 4;
constexpr int threads = warps * 32;
constexpr int strips = 2;  // Of 16 queries, for each warp.
constexpr int block_queries = warps * strips * 16;
constexpr int tile_keys = 64;

// Scores are counted in powers of two, because 2^x is one instruction.
constexpr float to_exponent = score_scale * 1.44269504f;
// The largest score need not be exact: it only has to keep the weights in a half's range.
constexpr float slack = 8.0f;

struct Tiles {
    Tile<block_queries, head_size> q;
    Tile<tile_keys, head_size> k;
    Tile<tile_keys, head_size> v;
};

// Element [s][p][i] is in the warp's query 16·s + lane / 4 + 8·(i / 2), and column 8·p + lane % 4 · 2 + i
// % 2.
template <int columns>
using Sums = float[strips][columns / 8][4];

__device__ float power_of_two(float exponent) {
    float result;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(exponent));
    return result;
}

// Calls visit(row, column, element) for each of a lane's elements. `row` counts through the lane's own rows.
template <int pieces, typename Visit>
__device__ void for_each(float (&sums)[strips][pieces][4], Visit visit) {
#pragma unroll
    for (int s = 0; s < strips; ++s) {
#pragma unroll
        for (int p = 0; p < pieces; ++p) {
#pragma unroll
            for (int i = 0; i < 4; ++i) {
                visit(2 * s + i / 2, 8 * p + i % 2, sums[s][p][i]);
            }
        }
    }
}

__device__ void multiply_keys(Sums<tile_keys>& scores, Tiles& tiles, int warp_top, int lane) {
#pragma unroll
    for (int step = 0; step < head_size / 16; ++step) {
        unsigned queries[strips][4];
#pragma unroll
        for (int s = 0; s < strips; ++s) {
            load_matrices(queries[s], tiles.q.at(warp_top + 16 * s + lane % 16, 2 * step + lane / 16));
        }
#pragma unroll
        for (int x = 0; x < tile_keys / 16; ++x) {
            unsigned keys[4];
            load_matrices(keys, tiles.k.at(16 * x + lane / 16 * 8 + lane % 8, 2 * step + lane / 8 % 2));
#pragma unroll
            for (int s = 0; s < strips; ++s) {
                multiply_add(scores[s][2 * x], queries[s], keys[0], keys[1]);
                multiply_add(scores[s][2 * x + 1], queries[s], keys[2], keys[3]);
            }
        }
    }
}

__device__ void multiply_values(Sums<head_size>& weighted, const Sums<tile_keys>& weights, Tiles& tiles,
                                int lane) {
#pragma unroll
    for (int step = 0; step < tile_keys / 16; ++step) {
        // Two neighbouring pieces of 16 × 8 lie in the lanes just as a left factor of 16 × 16 must.
        unsigned factor[strips][4];
#pragma unroll
        for (int s = 0; s < strips; ++s) {
#pragma unroll
            for (int i = 0; i < 4; ++i) {
                const float* pair = &weights[s][2 * step + i / 2][i % 2 * 2];
                factor[s][i] = pair_of(pair[0], pair[1]);
            }
        }
#pragma unroll
        for (int x = 0; x < head_size / 16; ++x) {
            unsigned values[4];
            load_matrices_transposed(values, tiles.v.at(16 * step + lane % 16, 2 * x + lane / 16));
#pragma unroll
            for (int s = 0; s < strips; ++s) {
                multiply_add(weighted[s][2 * x], factor[s], values[0], values[1]);
                multiply_add(weighted[s][2 * x + 1], factor[s], values[2], values[3]);
            }
        }
    }
}

// The online softmax of a lane's rows. Four neighbouring lanes share each row.
struct Rows {
    __device__ Rows() {
        for (float& value : largest) {
            value = -FLT_MAX;
        }
    }

    // Turns the scores into weights.
    __device__ void take(Sums<tile_keys>& scores, Sums<head_size>& weighted) {
        float top[2 * strips];
#pragma unroll
        for (int row = 0; row < 2 * strips; ++row) {
            top[row] = -INFINITY;
        }
        for_each(scores, [&](int row, int, float score) { top[row] = fmaxf(top[row], score); });
        bool has_outgrown = false;
#pragma unroll
        for (int row = 0; row < 2 * strips; ++row) {
            top[row] *= to_exponent;
            has_outgrown |= top[row] > largest[row] + slack;
        }
        if (__any_sync(0xffffffff, has_outgrown)) {
            float rescale[2 * strips];
#pragma unroll
            for (int row = 0; row < 2 * strips; ++row) {
                float new_largest = fmaxf(largest[row], top[row]);
                new_largest = fmaxf(new_largest, __shfl_xor_sync(0xffffffff, new_largest, 1));
                new_largest = fmaxf(new_largest, __shfl_xor_sync(0xffffffff, new_largest, 2));
                rescale[row] = power_of_two(largest[row] - new_largest);
                largest[row] = new_largest;
                sum[row] *= rescale[row];
            }
            for_each(weighted, [&](int row, int, float& element) { element *= rescale[row]; });
        }
        for_each(scores, [&](int row, int, float& score) {
            score = power_of_two(score * to_exponent - largest[row]);
            sum[row] += score;
        });
    }

    __device__ float total(int row) const {
        const float of_two = sum[row] + __shfl_xor_sync(0xffffffff, sum[row], 1);
        return of_two + __shfl_xor_sync(0xffffffff, of_two, 2);
    }

    float largest[2 * strips];
    float sum[2 * strips] = {};  // Only of this lane's columns.
};

__global__ void __launch_bounds__(threads) attention_kernel(const __half* q, const __half* k, const __half* v,
                                                            __half* out, int length, bool causal) {
    extern __shared__ Tiles memory[];
    Tiles& tiles = memory[0];
    const size_t head = static_cast<size_t>(blockIdx.y) * length * head_size;
    // With the mask, the last queries have the most work, so they start first.
    const int first_query = (gridDim.x - 1 - blockIdx.x) * block_queries;
    const int lane = threadIdx.x % 32;
    const int warp_top = threadIdx.x / 32 * strips * 16;
    const int lane_query = first_query + warp_top + lane / 4;

    const auto start_copy = [&](auto& tile, const __half* all, int top) {
        tile.template start_copy<threads>(all + head + top * head_size, head_size, length - top, head_size);
        __pipeline_commit();
    };
    const auto wait_for_copies = [] {
        __pipeline_wait_prior(0);
        __syncthreads();
    };
    start_copy(tiles.q, q, first_query);
    start_copy(tiles.k, k, 0);

    Rows rows;
    Sums<head_size> weighted = {};
    const int end = causal ? min(first_query + block_queries, length) : length;
    const int seen_by_all = causal ? first_query : length;
    for (int start = 0; start < end; start += tile_keys) {
        // The values travel while the keys are multiplied, and the next keys while the values are.
        wait_for_copies();
        start_copy(tiles.v, v, start);
        Sums<tile_keys> scores = {};
        multiply_keys(scores, tiles, warp_top, lane);
        wait_for_copies();
        if (start + tile_keys < end) {
            start_copy(tiles.k, k, start + tile_keys);
        }

        if (start + tile_keys > seen_by_all) {
            for_each(scores, [&](int row, int column, float& score) {
                const int last_seen = causal ? lane_query + 8 * row : length - 1;
                score = start + column + lane % 4 * 2 <= last_seen ? score : -INFINITY;
            });
        }
        rows.take(scores, weighted);
        multiply_values(weighted, scores, tiles, lane);
    }

#pragma unroll
    for (int row = 0; row < 2 * strips; ++row) {
        const float factor = 1.0f / rows.total(row);
        const int query = lane_query + 8 * row;
        if (query < length) {
            auto* const result = reinterpret_cast<__half2*>(out + head + query * head_size) + lane % 4;
#pragma unroll
            for (int p = 0; p < head_size / 8; ++p) {
                const float* pair = &weighted[row / 2][p][row % 2 * 2];
                result[4 * p] = __floats2half2_rn(pair[0] * factor, pair[1] * factor);
            }
        }
    }
}

void flash_attention(const __half* q, const __half* k, const __half* v, __half* out, int heads, int length,
                     bool causal) {
    CUDA_CHECK(
        cudaFuncSetAttribute(attention_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Tiles)));
    const dim3 grid((length + block_queries - 1) / block_queries, heads);
    attention_kernel<<<grid, threads, sizeof(Tiles)>>>(q, k, v, out, length, causal);
    CUDA_CHECK(cudaGetLastError());
}
