// The functions that you write in chapter 04. Every pointer is to device memory, and any size can occur,
// including 0. A function that is given a launch shape makes one launch, with exactly that shape.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

// Sets y[i] to alpha * x[i] + y[i].
void saxpy(float alpha, const float* x, float* y, std::size_t n, int blocks, int threads);

// Adds per_row[row] * per_column[column] to each element of a matrix of `height` rows of `width` elements.
void stride_2d(const float* per_row, const float* per_column, float* matrix, std::size_t width,
               std::size_t height, dim3 grid, dim3 block);

// Sets squares[i] to values[i] * values[i], four elements in each step of the loop.
void unroll_by_four(const float* values, float* squares, std::size_t n, int blocks, int threads);

// Sets sum[i] to a[i] + b[i], 16 bytes at a time if all three pointers are aligned to 16 bytes. n is at most
// 2^30.
void vector_loads(const float* a, const float* b, float* sum, std::size_t n);

// Sets history[f] to byte number `pixel` of frame f. The video is `frames` frames of `frame_bytes` bytes.
void bug_big_index(const unsigned char* video, unsigned char* history, int frames, int frame_bytes,
                   int pixel);
