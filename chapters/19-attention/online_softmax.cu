// Average each row's values, with the softmax of its scores as the weights. A row can be far too long for
// shared memory, and you may read each score only once.
#include <cfloat>

#include "block_reduce.hpp"
#include "cuda_check.hpp"
#include "exercises.hpp"

constexpr int threads = 256;

// A block has a row.
__global__ void online_kernel(const float* scores, const float* values, float* out, int length) {
    // TODO: go through this thread's part of the row. Keep the largest score so far, the sum of the weights,
    // and the sum of the weighted values.
    // TODO: bring all the threads' sums into line, add them up, and store the quotient.
}

void online_softmax(const float* scores, const float* values, float* out, int rows, int length) {
    online_kernel<<<rows, threads>>>(scores, values, out, length);
    CUDA_CHECK(cudaGetLastError());
}
