// The functions that you write in chapter 19. Every pointer is to device memory and is aligned to 16 bytes,
// and an output holds rubbish until you write it. Arrays are flat, and their last index varies fastest.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

// The number of elements in one query, key or value.
inline constexpr int head_size = 128;

// A score is the dot product of a query and a key, times this. It is 1 / sqrt(head_size). No such score is
// beyond ±10,000.
inline constexpr float score_scale = 0.08838834765f;

// In the next three functions, q, k, v and out are arrays [heads][length][head_size]. `heads` is from 1 to
// 65,535 and `length` from 1 to 2^20, so an array can have more than 2^31 elements.

// Attention with a causal mask: query i sees the keys 0 to i. `scores` is room for you to use, an array
// [heads][length][length]. Here `length` is at most 8,192.
void plain_attention(const __half* q, const __half* k, const __half* v, __half* out, float* scores, int heads,
                     int length);

// The same, with no room for scores. If `causal` is false, every query sees every key.
void flash_attention(const __half* q, const __half* k, const __half* v, __half* out, int heads, int length,
                     bool causal);

// Query i sees only the keys from i - window + 1 to i, as far as they exist. `window` is from 1 to 2^20.
void window_attention(const __half* q, const __half* k, const __half* v, __half* out, int heads, int length,
                      int window);

// out[r] is the sum of p[j] * values[r][j], where p is the softmax of scores[r]. A score can be any finite
// number, or minus infinity. If a whole row's scores are, out[r] is 0. There are 1 to 500,000 rows, and each
// has 1 to 2^20 elements.
void online_softmax(const float* scores, const float* values, float* out, int rows, int length);

// C = A·Bᵀ, where A is m × k, B is n × k and C is m × n. So c[i][j] is the dot product of row i of A and
// row j of B. All three sizes are from 1 to 500,000, and n and k are multiples of 8. No matrix has more than
// 2^30 elements.
void mma_sync(const __half* a, const __half* b, __half* c, int m, int n, int k);

// What some of a head's keys contribute to its result.
struct Partial {
    float largest;              // Of their scores.
    float sum;                  // Of exp(score - largest).
    float weighted[head_size];  // The sum of exp(score - largest) * value.
};

inline constexpr int most_splits = 64;

// Attention for one new token: q and out are [heads][head_size]. The cache, `keys` and `values`, is
// [heads][capacity][head_size], and the query sees the first `length` rows of its head. The rest has not been
// written. `partials` is room for you to use, [heads][most_splits]. `heads` is from 1 to 65,535, and
// 1 <= length <= capacity <= 2^20.
void decode_attention(const __half* q, const __half* keys, const __half* values, __half* out,
                      Partial* partials, int heads, int length, int capacity);
