// Attention in a sliding window: query i sees only the keys from i - window + 1 to i. The work must grow with
// length × window, and not with the square of the length. Store no scores in global memory.
#include <cfloat>

#include "block_reduce.hpp"
#include "cuda_check.hpp"
#include "exercises.hpp"

constexpr int warps = 8;
constexpr int per_lane = head_size / warp_size;

// A warp has one query, and takes one key at a time. Neighbouring queries share most of their keys, so most
// loads come from the cache.
__global__ void window_kernel(const __half* q, const __half* k, const __half* v, __half* out, int length,
                              int window) {
    const int query = blockIdx.x * warps + threadIdx.x / warp_size;
    if (query >= length) {
        return;
    }
    const size_t head = static_cast<size_t>(blockIdx.y) * length * head_size;
    const auto index = [&](int row, int i) {
        return head + row * head_size + i * warp_size + threadIdx.x % warp_size;
    };
    float mine[per_lane];
    for (int i = 0; i < per_lane; ++i) {
        mine[i] = __half2float(q[index(query, i)]) * score_scale;
    }

    float largest = -FLT_MAX;
    float sum = 0.0f;
    float weighted[per_lane] = {};
    for (int key = max(query - window + 1, 0); key <= query; ++key) {
        float product = 0.0f;
        for (int i = 0; i < per_lane; ++i) {
            product += mine[i] * __half2float(k[index(key, i)]);
        }
        const float score = warp_sum(product);
        const float new_largest = fmaxf(largest, score);
        const float rescale = __expf(largest - new_largest);
        const float weight = __expf(score - new_largest);
        sum = sum * rescale + weight;
        for (int i = 0; i < per_lane; ++i) {
            weighted[i] = weighted[i] * rescale + weight * __half2float(v[index(key, i)]);
        }
        largest = new_largest;
    }
    for (int i = 0; i < per_lane; ++i) {
        out[index(query, i)] = __float2half(weighted[i] / sum);
    }
}

void window_attention(const __half* q, const __half* k, const __half* v, __half* out, int heads, int length,
                      int window) {
    const dim3 grid((length + warps - 1) / warps, heads);
    window_kernel<<<grid, warps * warp_size>>>(q, k, v, out, length, window);
    CUDA_CHECK(cudaGetLastError());
}
