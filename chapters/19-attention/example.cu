// The ideas of chapter 19, each on a small problem.
#include <cfloat>
#include <cstdio>

#include "block_reduce.hpp"
#include "cuda_check.hpp"
#include "tensor_core.hpp"

// 1. Attention for four tokens, whose queries, keys and values have two elements. A thread has one query.
constexpr int tokens = 4;

struct Head {
    float q[tokens][2], k[tokens][2], v[tokens][2], out[tokens][2];
};

__global__ void tiny_attention_kernel(Head* head) {
    const int query = threadIdx.x;
    float weights[tokens];
    float largest = -INFINITY;
    for (int key = 0; key <= query; ++key) {
        const float product = head->q[query][0] * head->k[key][0] + head->q[query][1] * head->k[key][1];
        weights[key] = product * rsqrtf(2.0f);
        largest = fmaxf(largest, weights[key]);
    }
    float sum = 0.0f;
    for (int key = 0; key <= query; ++key) {
        weights[key] = expf(weights[key] - largest);
        sum += weights[key];
    }
    for (int d = 0; d < 2; ++d) {
        float mixed = 0.0f;
        for (int key = 0; key <= query; ++key) {
            mixed += weights[key] / sum * head->v[key][d];
        }
        head->out[query][d] = mixed;
    }
}

// 2. The logarithm of a sum of exponentials, as in chapter 18, but with one pass over x. One block.
__global__ void log_sum_kernel(const float* x, int n) {
    float largest = -FLT_MAX;
    float sum = 0.0f;
    for (int j = threadIdx.x; j < n; j += blockDim.x) {
        const float value = x[j];
        const float new_largest = fmaxf(largest, value);
        sum = sum * expf(largest - new_largest) + expf(value - new_largest);
        largest = new_largest;
    }

    const float common = block_max(largest);
    sum = block_sum(sum * expf(largest - common));
    if (threadIdx.x == 0) {
        printf("log of the sum, in one pass: %.3f\n", common + logf(sum));
    }
}

// 3. A lane changes its job: first it has one of 32 rows, and then one of 32 columns. One warp.
__global__ void two_jobs_kernel() {
    __shared__ float tile[warp_size][warp_size + 1];
    const int lane = threadIdx.x;
    for (int row = 0; row < warp_size; ++row) {
        tile[row][lane] = row == lane ? 2.0f : 1.0f;
    }
    __syncwarp();

    float row_total = 0.0f;
    for (int column = 0; column < warp_size; ++column) {
        row_total += tile[lane][column];
    }
    float mixed = 0.0f;
    for (int row = 0; row < warp_size; ++row) {
        mixed += __shfl_sync(0xffffffff, row_total, row) * tile[row][lane];
    }
    if (lane == 0) {
        printf("column 0, with each row weighted by its total: %.0f\n", mixed);
    }
}

// 4. The dot products of 16 rows of 16 halves with the first 8 of them, on the tensor cores. One warp.
__global__ void dot_products_kernel(float (*products)[8]) {
    __shared__ alignas(16) __half rows[16][16];
    const int lane = threadIdx.x;
    for (int i = lane; i < 16 * 16; i += warp_size) {
        rows[i / 16][i % 16] = __float2half(i % 16 <= i / 16 ? 1.0f : 0.0f);
    }
    __syncwarp();

    unsigned square[4];
    load_matrices(square, &rows[lane % 16][lane / 16 * 8]);
    float sums[4] = {};
    multiply_add(sums, square, square[0], square[2]);

    const int row = lane / 4;
    const int column = lane % 4 * 2;
    products[row][column] = sums[0];
    products[row][column + 1] = sums[1];
    products[row + 8][column] = sums[2];
    products[row + 8][column + 1] = sums[3];
}

// 5. Which group of four banks the first chunk of each of 8 rows lies in, with and without a swizzle.
__global__ void swizzle_kernel() {
    __shared__ int4 tile[8][8];
    const auto place_of = [&](int row, int chunk) { return &tile[row][chunk ^ (row % 8)]; };
    const auto banks_of = [&](const int4* place) { return static_cast<int>(place - tile[0]) % 8; };
    for (int row = 0; row < 8; ++row) {
        printf("row %d: group %d, or swizzled %d\n", row, banks_of(&tile[row][0]),
               banks_of(place_of(row, 0)));
    }
}

struct Memory {
    Head head;
    float x[100];
    float products[16][8];
};

int main() {
    Memory* memory = nullptr;
    CUDA_CHECK(cudaMallocManaged(&memory, sizeof(Memory)));
    *memory = {{{{0, 0}, {0, 0}, {9, 0}, {0, 9}},
                {{1, 0}, {0, 1}, {0, 0}, {0, 0}},
                {{10, 0}, {0, 20}, {3, 3}, {4, 4}},
                {}},
               {},
               {}};
    for (int j = 0; j < 100; ++j) {
        memory->x[j] = 901.0f + j;
    }

    tiny_attention_kernel<<<1, tokens>>>(&memory->head);
    CUDA_CHECK(cudaDeviceSynchronize());
    for (int token = 0; token < tokens; ++token) {
        std::printf("token %d: %.1f %.1f\n", token, memory->head.out[token][0], memory->head.out[token][1]);
    }

    log_sum_kernel<<<1, 64>>>(memory->x, 100);
    two_jobs_kernel<<<1, warp_size>>>();
    dot_products_kernel<<<1, warp_size>>>(memory->products);
    swizzle_kernel<<<1, 1>>>();
    CUDA_CHECK(cudaDeviceSynchronize());
    std::printf("rows 9 and 4 have %.0f ones in common\n", memory->products[9][4]);
    CUDA_CHECK(cudaFree(memory));
}
