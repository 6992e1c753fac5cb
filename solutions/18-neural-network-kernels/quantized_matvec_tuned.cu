// The 4-bit product with two instructions for each weight: a mask and a multiply-add. At half a byte for each
// weight, any more would make arithmetic the limit, and not memory. A block has several rows, which share the
// work of preparing x.
#include "block_reduce.hpp"
#include "cuda_check.hpp"
#include "exercises.hpp"

constexpr int threads = 128;
constexpr int block_rows = 8;
constexpr int per_word = 8;
constexpr int words_per_load = 4;
constexpr int per_load = words_per_load * per_word;

struct alignas(16) Words {
    unsigned int at[words_per_load];
};

struct alignas(16) EightHalves {
    __half at[per_word];
};

// A small whole number n, taken for the bits of a float, is the float n · 2^-149. So a weight needs no
// conversion, and no shift either: left where it is, it is 16, 256 or 4,096 times too large. Scaling x makes
// up for that, and for most of the 2^-149. (nvcc's --ftz=true would take these tiny floats for 0.)
constexpr float x_scale = 0x1p110f;
constexpr float sum_scale = 0x1p39f;
constexpr int per_half_word = 4;

// (bits ^ flips) & mask. The compiler would make two instructions of this.
__device__ unsigned int flip_and_mask(unsigned int bits, unsigned int flips, unsigned int mask) {
    unsigned int result;
    asm("lop3.b32 %0, %1, %2, %3, 0x28;" : "=r"(result) : "r"(bits), "r"(flips), "r"(mask));
    return result;
}

// Passes the L1 cache by, so that x can stay there.
__device__ Words load_once(const Words* from) {
    Words words;
    asm volatile("ld.global.nc.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words.at[0]), "=r"(words.at[1]), "=r"(words.at[2]), "=r"(words.at[3])
                 : "l"(from));
    return words;
}

// The eight elements of x that go with one word.
struct Factors {
    __device__ explicit Factors(EightHalves x) {
#pragma unroll
        for (int k = 0; k < per_word; ++k) {
            const float value = __half2float(x.at[k]);
            scaled[k] = value * (x_scale / (1 << (4 * (k % per_half_word))));
            sum += value;
        }
    }

    // Adds their products with the word's weights, each of those made 8 greater so that it has no sign.
    __device__ void add_products(unsigned int word, float& total) const {
#pragma unroll
        for (int k = 0; k < per_word; ++k) {
            const unsigned int half_word = k < per_half_word ? word : word >> 16;
            const unsigned int raised = flip_and_mask(half_word, 0x8888, 15 << (4 * (k % per_half_word)));
            total += __uint_as_float(raised) * scaled[k];
        }
    }

    float scaled[per_word];
    float sum = 0.0f;
};

__global__ void __launch_bounds__(threads)
    matvec_kernel(const Words* packed, const __half* scales, const EightHalves* x, float* y, int rows,
                  int columns) {
    const int top = blockIdx.x * block_rows;
    float sums[block_rows] = {};
    // Unrolled, so that the next weights are on their way while these are used.
#pragma unroll 2
    for (int c = threadIdx.x * per_load; c < columns; c += threads * per_load) {
        Words words[block_rows];
        float group_scales[block_rows];
#pragma unroll
        for (int r = 0; r < block_rows; ++r) {
            const size_t i = static_cast<size_t>(min(top + r, rows - 1)) * columns + c;
            words[r] = load_once(&packed[i / per_load]);
            group_scales[r] = __half2float(scales[i / group_size]);
        }

        float products[block_rows] = {};
        float sum_of_x = 0.0f;
#pragma unroll
        for (int w = 0; w < words_per_load; ++w) {
            const Factors factors(x[c / per_word + w]);
            sum_of_x += factors.sum;
#pragma unroll
            for (int r = 0; r < block_rows; ++r) {
                factors.add_products(words[r].at[w], products[r]);
            }
        }
#pragma unroll
        for (int r = 0; r < block_rows; ++r) {
            sums[r] += (products[r] * sum_scale - 8.0f * sum_of_x) * group_scales[r];
        }
    }

    // One barrier serves all the rows.
    __shared__ float of_warp[block_rows][threads / warp_size];
#pragma unroll
    for (int r = 0; r < block_rows; ++r) {
        const float sum = warp_sum(sums[r]);
        if (threadIdx.x % warp_size == 0) {
            of_warp[r][threadIdx.x / warp_size] = sum;
        }
    }
    __syncthreads();
    const int r = threadIdx.x;
    if (r < block_rows && top + r < rows) {
        float total = 0.0f;
        for (const float sum : of_warp[r]) {
            total += sum;
        }
        y[top + r] = total;
    }
}

void quantized_matvec(const unsigned char* packed, const __half* scales, const __half* x, float* y, int rows,
                      int columns) {
    if (rows == 0) {
        return;
    }
    matvec_kernel<<<(rows + block_rows - 1) / block_rows, threads>>>(
        reinterpret_cast<const Words*>(packed), scales, reinterpret_cast<const EightHalves*>(x), y, rows,
        columns);
    CUDA_CHECK(cudaGetLastError());
}
