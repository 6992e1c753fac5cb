// The functions that you write in chapter 03. Every array is in device memory. An image has `height` rows of
// `width` pixels, stored row after row. Any size from 0 to 2^30 elements can occur, but no side of an image
// is longer than 65,535.
#pragma once

#include <cuda_runtime.h>

// Sets sum[i] to a[i] + b[i].
void ragged_tail(const float* a, const float* b, float* sum, int n);

// Multiplies every pixel by `gain`.
void image_edges(float* image, float gain, int width, int height);

// Sets differences[i] to values[i + 1] - values[i - 1], and to 0 for the first and the last element.
void neighbours(const float* values, float* differences, int n);

// Unless `error` is cudaSuccess, throws a std::runtime_error: `what`, then the error's name.
void throw_on_error(cudaError_t error, const char* what);

// Says whether CUDA has recorded an error, without clearing it.
bool error_is_waiting();

// Sets numbers[i] to i with the given launch shape, and waits. Throws "launch: ..." if CUDA refuses the
// launch, leaving no error waiting, and "execution: ..." if the kernel fails.
void launch_errors(int* numbers, int blocks, int threads);

// Sets each pixel of `foreground` to the frame's minus the background's.
void bug_grid_width(const float* frame, const float* background, float* foreground, int width, int height);
