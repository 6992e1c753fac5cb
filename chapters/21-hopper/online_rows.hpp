// Chapter 19's online softmax, for scores that lie in a warpgroup's sums. A thread has parts of two rows, and
// four neighbouring lanes share each row.
#pragma once

#include <cfloat>

#include "exercises.hpp"
#include "warpgroup.hpp"

inline constexpr int tile_keys = 128;

// A tile's weights as halves: eight left factors of 16 keys each.
using Weights = unsigned[tile_keys / 16][4];

class OnlineRows {
public:
    // `first_query` is the first of the warpgroup's 64.
    __device__ OnlineRows(int first_query, int length, bool causal)
        : seen_by_all_(causal ? first_query : length) {
        const int query = first_query + threadIdx.x % warpgroup_size / 32 * 16 + threadIdx.x % 32 / 4;
        last_seen_[0] = causal ? query : length - 1;
        last_seen_[1] = causal ? query + 8 : length - 1;
    }

    // Masks the scores of the keys from `first_key` on, and turns them into weights.
    __device__ void take(Sums<tile_keys>& scores, int first_key) {
        if (first_key + tile_keys > seen_by_all_) {
            const int lane_key = first_key + threadIdx.x % 4 * 2;
            for_each(scores, [&](int row, int column, float& score) {
                score = lane_key + column <= last_seen_[row] ? score : -INFINITY;
            });
        }
        float top[2] = {-INFINITY, -INFINITY};
        for_each(scores, [&](int row, int, float score) { top[row] = fmaxf(top[row], score); });
#pragma unroll
        for (int row = 0; row < 2; ++row) {
            top[row] = fmaxf(top[row], __shfl_xor_sync(0xffffffff, top[row], 1));
            top[row] = fmaxf(top[row], __shfl_xor_sync(0xffffffff, top[row], 2));
            const float new_largest = fmaxf(largest_[row], top[row] * to_exponent);
            rescale_[row] = power_of_two(largest_[row] - new_largest);
            largest_[row] = new_largest;
            sum_[row] *= rescale_[row];
        }
        for_each(scores, [&](int row, int, float& score) {
            score = power_of_two(score * to_exponent - largest_[row]);
            sum_[row] += score;
        });
    }

    // Brings the result so far into line with the largest scores of the last `take`.
    __device__ void rescale(Sums<head_size>& weighted) const {
        for_each(weighted, [&](int row, int, float& element) { element *= rescale_[row]; });
    }

    // After the last tile.
    __device__ void divide_by_sums(Sums<head_size>& weighted) {
#pragma unroll
        for (int row = 0; row < 2; ++row) {
            sum_[row] += __shfl_xor_sync(0xffffffff, sum_[row], 1);
            sum_[row] += __shfl_xor_sync(0xffffffff, sum_[row], 2);
            rescale_[row] = 1.0f / sum_[row];
        }
        rescale(weighted);
    }

private:
    // Scores are counted in powers of two, because 2^x is one instruction.
    static constexpr float to_exponent = score_scale * 1.44269504f;

    __device__ static float power_of_two(float exponent) {
        float result;
        asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(exponent));
        return result;
    }

    template <int pieces, typename Visit>
    __device__ static void for_each(float (&sums)[pieces][4], Visit visit) {
#pragma unroll
        for (int piece = 0; piece < pieces; ++piece) {
#pragma unroll
            for (int i = 0; i < 4; ++i) {
                visit(i / 2, 8 * piece + i % 2, sums[piece][i]);
            }
        }
    }

    int seen_by_all_;
    int last_seen_[2];
    float largest_[2] = {-FLT_MAX, -FLT_MAX};
    float sum_[2] = {};  // Only of this lane's columns.
    float rescale_[2] = {};
};

// Two neighbouring pieces of sums lie in the lanes just as a left factor must.
__device__ inline void round_to_halves(Weights& weights, const Sums<tile_keys>& scores) {
#pragma unroll
    for (int step = 0; step < tile_keys / 16; ++step) {
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            const float* pair = &scores[2 * step + i / 2][i % 2 * 2];
            weights[step][i] = pair_of(pair[0], pair[1]);
        }
    }
}
