// The functions that you write in chapter 21. Every pointer is to device memory and is aligned to 16 bytes,
// and an output holds rubbish until you write it. A matrix is stored row by row, with no padding. Its sides
// are from 1 to 500,000, and it has at most 2^30 elements.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

// Copies a matrix. `columns` is a multiple of 4, so every row starts at a multiple of 16 bytes.
void tma_copy(const float* in, float* out, int rows, int columns);

// out = factor · in, for the same matrices.
void bug_proxy_fence(const float* in, float* out, float factor, int rows, int columns);

// `in` has rows × columns elements, and `out` is its transpose. Both sides are multiples of 4.
void tma_transpose(const float* in, float* out, int rows, int columns);

// bins[v] is how often v occurs among the n values. n is from 0 to 2^30.
inline constexpr int bin_count = 65'536;
void clusters(const unsigned short* values, unsigned* bins, int n);

// C = A·Bᵀ, where A is m × k, B is n × k and C is m × n, as in chapter 19. n and k are multiples of 8.
void wgmma(const __half* a, const __half* b, __half* c, int m, int n, int k);
void warp_specialised(const __half* a, const __half* b, __half* c, int m, int n, int k);

// Chapter 19's flash_attention. The arrays are [heads][length][head_size]. `heads` is from 1 to 65,535 and
// `length` from 1 to 2^20, so an array can have more than 2^31 elements.
inline constexpr int head_size = 128;
inline constexpr float score_scale = 0.08838834765f;
void hopper_attention(const __half* q, const __half* k, const __half* v, __half* out, int heads, int length,
                      bool causal);
