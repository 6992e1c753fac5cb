// What the two tuned kernels on tensor cores share: swizzled tiles that are filled by asynchronous copies.
#pragma once

#include <cuda_pipeline.h>

#include "tensor_core.hpp"

inline constexpr int chunk = 8;  // Halves in 16 bytes.

// Starts copying 16 bytes, or zeros if the source does not exist. __pipeline_memcpy_async would branch on
// that.
__device__ inline void copy_or_clear(void* to, const void* from, bool exists) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(shared_address(to)), "l"(from),
                 "r"(exists ? 16 : 0)
                 : "memory");
#else
    *static_cast<int4*>(to) = exists ? *static_cast<const int4*>(from) : int4{};
#endif
}

template <int rows, int columns>
struct Tile {
    // Sixteen bytes, at their swizzled place.
    __device__ int4* at(int row, int chunk_in_row) { return &chunks[row][chunk_in_row ^ (row % 8)]; }

    // The block starts to copy the corner of a matrix, of which `height` by `width` exists.
    template <int threads>
    __device__ void start_copy(const __half* corner, int stride, int height, int width) {
        constexpr int rows_at_once = threads / (columns / chunk);
        static_assert(rows_at_once % 8 == 0, "so that all of a thread's rows are swizzled alike");
        const int row = threadIdx.x / (columns / chunk);
        const int chunk_in_row = threadIdx.x % (columns / chunk);
        int4* const to = at(row, chunk_in_row);
        const __half* const from = corner + row * stride + chunk_in_row * chunk;
        const int rows_left = chunk_in_row * chunk < width ? height - row : 0;
#pragma unroll
        for (int i = 0; i < rows; i += rows_at_once) {
            copy_or_clear(to + i * (columns / chunk), from + i * stride, i < rows_left);
        }
    }

    int4 chunks[rows][columns / chunk];
};
