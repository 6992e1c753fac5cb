// Average each row's values, with the softmax of its scores as the weights. A row can be far too long for
// shared memory, and you may read each score only once.
#include <cfloat>

#include "block_reduce.hpp"
#include "cuda_check.hpp"
#include "exercises.hpp"

constexpr int threads = 256;

// A block has a row.
__global__ void online_kernel(const float* scores, const float* values, float* out, int length) {
    const size_t first = static_cast<size_t>(blockIdx.x) * length;

    // Not -INFINITY: if the first score were masked, one infinity would be taken from another.
    float largest = -FLT_MAX;
    float sum = 0.0f;
    float weighted = 0.0f;
    for (int j = threadIdx.x; j < length; j += threads) {
        const float score = scores[first + j];
        const float new_largest = fmaxf(largest, score);
        const float rescale = expf(largest - new_largest);
        const float weight = expf(score - new_largest);
        sum = sum * rescale + weight;
        weighted = weighted * rescale + weight * values[first + j];
        largest = new_largest;
    }

    // Each thread's sums go with its own largest score. They can be added only when all go with the same one.
    const float to_common = expf(largest - block_max(largest));
    sum = block_sum(sum * to_common);
    weighted = block_sum(weighted * to_common);
    if (threadIdx.x == 0) {
        out[blockIdx.x] = sum == 0.0f ? 0.0f : weighted / sum;
    }
}

void online_softmax(const float* scores, const float* values, float* out, int rows, int length) {
    online_kernel<<<rows, threads>>>(scores, values, out, length);
    CUDA_CHECK(cudaGetLastError());
}
