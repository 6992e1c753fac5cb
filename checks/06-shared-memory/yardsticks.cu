// A call that fails leaves `out` unwritten, which the check reports.
#include <cublas_v2.h>

#include <cstddef>

#include "yardsticks.hpp"

void cublas_transpose(const float* in, float* out, int width, int height) {
    // Made in the first call, which is a warm-up.
    static const cublasHandle_t handle = [] {
        cublasHandle_t created = nullptr;
        cublasCreate(&created);
        return created;
    }();
    const float one = 1.0f;
    const float zero = 0.0f;
    // To cuBLAS, which is column-major, `in` is width x height and `out` is height x width.
    cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, height, width, &one, in, width, &zero, out, height, out,
                height);
}

// Handouts end here.

namespace {

constexpr int side = 32;
constexpr int block_rows = 8;

__global__ void unpadded_kernel(const float* in, float* out, std::size_t width, std::size_t height) {
    __shared__ float tile[side][side];
    const std::size_t left = blockIdx.x * side;
    const std::size_t top = blockIdx.y * side;
    const int lane = threadIdx.x;
    for (int step = 0; step < side; step += block_rows) {
        const int y = threadIdx.y + step;
        if (top + y < height && left + lane < width) tile[y][lane] = in[(top + y) * width + left + lane];
    }
    __syncthreads();
    for (int step = 0; step < side; step += block_rows) {
        const int x = threadIdx.y + step;
        if (top + lane < height && left + x < width) out[(left + x) * height + top + lane] = tile[lane][x];
    }
}

}  // namespace

void unpadded_transpose(const float* in, float* out, int width, int height) {
    const dim3 grid((width + side - 1) / side, (height + side - 1) / side);
    unpadded_kernel<<<grid, dim3(side, block_rows)>>>(in, out, width, height);
}
