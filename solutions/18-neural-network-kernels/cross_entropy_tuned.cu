// Cross-entropy with one read of the logits. A multiprocessor's registers hold 65,536 floats, so one block
// can keep a whole row of GPT-2's 50,257 there. Only the rest of a longer row is read again.
#include "block_reduce.hpp"
#include "cuda_check.hpp"
#include "exercises.hpp"

constexpr int threads = 1024;
constexpr int per_thread = 50;
constexpr int kept = threads * per_thread;

__global__ void __launch_bounds__(threads, 1)
    cross_entropy_kernel(const float* logits, const int* targets, float* losses, float* gradients,
                         int columns) {
    const size_t first = static_cast<size_t>(blockIdx.x) * columns;
    const float* row = logits + first;
    const int target = targets[blockIdx.x];
    // Rows can start anywhere. This shift lets each warp's 128 bytes start at a multiple of 128.
    const int t = static_cast<int>(threadIdx.x) - static_cast<int>(first % warp_size);
    const auto exists = [&](int k) { return (k > 0 || t >= 0) && k * threads + t < columns; };

    float values[per_thread];
#pragma unroll
    for (int k = 0; k < per_thread; ++k) {
        values[k] = exists(k) ? row[k * threads + t] : -INFINITY;
    }
    float largest = -INFINITY;
#pragma unroll
    for (int k = 0; k < per_thread; ++k) {
        largest = fmaxf(largest, values[k]);
    }
    for (int c = kept + t; c < columns; c += threads) {
        largest = fmaxf(largest, row[c]);
    }
    largest = block_max(largest);

    float sum = 0.0f;
#pragma unroll
    for (int k = 0; k < per_thread; ++k) {
        values[k] = __expf(values[k] - largest);
        sum += values[k];
    }
    for (int c = kept + t; c < columns; c += threads) {
        sum += __expf(row[c] - largest);
    }
    sum = block_sum(sum);

    if (t == 0) {
        losses[blockIdx.x] = logf(sum) + (largest - row[target]);
    }
    const float factor = 1.0f / sum;
    const auto store = [&](int c, float exponential) {
        gradients[first + c] = exponential * factor - (c == target ? 1.0f : 0.0f);
    };
#pragma unroll
    for (int k = 0; k < per_thread; ++k) {
        if (exists(k)) {
            store(k * threads + t, values[k]);
        }
    }
    for (int c = kept + t; c < columns; c += threads) {
        store(c, __expf(row[c] - largest));
    }
}

void cross_entropy(const float* logits, const int* targets, float* losses, float* gradients, int rows,
                   int columns) {
    if (rows == 0) {
        return;
    }
    cross_entropy_kernel<<<rows, threads>>>(logits, targets, losses, gradients, columns);
    CUDA_CHECK(cudaGetLastError());
}
