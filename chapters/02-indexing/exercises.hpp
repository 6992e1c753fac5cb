// The functions that you write in chapter 02. Every pointer is to device memory. A matrix or an image has
// `height` rows of `width` elements, stored row after row. No size is 0. No result has more than 2^30
// elements. No side of a matrix is longer than 500,000, and no side of an image longer than 65,535.
#pragma once

#include <cuda_runtime.h>

// Sets sum[i] to a[i] + b[i]. n is a multiple of 1,024.
void global_index(const float* a, const float* b, float* sum, int n);

// Adds two matrices. Both sizes are multiples of 32.
void matrix_add(const float* a, const float* b, float* sum, int width, int height);

// Sets each gray pixel to 0.299 red + 0.587 green + 0.114 blue, rounded to the nearest whole number. `rgb`
// has three bytes per pixel, red first. The width is a multiple of 32 and the height a multiple of 8. There
// are at most 2^29 pixels, so an int can index `rgb`.
void rgb_to_gray(const unsigned char* rgb, unsigned char* gray, int width, int height);

// Sets the cell at (x, y, z) to along_x[x] * along_y[y] * along_z[z]. `cells` is `depth` matrices, one after
// another. The width is a multiple of 32; the height and the depth are multiples of 8. The width is at most
// 1,024, and the other two are at most 65,535.
void volume(const float* along_x, const float* along_y, const float* along_z, float* cells, int width,
            int height, int depth);

// Copies an image upside down. Both sizes are multiples of 32.
void bug_swapped_axes(const float* image, float* flipped, int width, int height);
