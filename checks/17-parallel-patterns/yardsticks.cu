// Scratch memory is made in the first call, which is a warm-up. A call that fails leaves its output
// unwritten, which the check reports.
#include <cmath>
#include <cstddef>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/std/functional>
#if __has_include(<cub/device/device_merge.cuh>)  // The oldest toolkits lack it.
#include <cub/device/device_merge.cuh>
#endif

#include "harness/timing/scratch.hpp"
#include "yardsticks.hpp"

using warpbook::harness::with_scratch;

namespace {

struct Above {
    float threshold;
    __device__ bool operator()(float value) const { return value > threshold; }
};

struct ByKey {
    __device__ bool operator()(const Record& a, const Record& b) const { return a.key < b.key; }
};

constexpr int chains = 8;
constexpr int chain_length = 64;

__device__ float never_written;

__global__ void multiply_add_kernel(float factor, int rounds) {
    float values[chains];
    for (int k = 0; k < chains; ++k) values[k] = static_cast<float>(threadIdx.x + k);
    for (int round = 0; round < rounds; ++round) {
#pragma unroll
        for (int step = 0; step < chains * chain_length; ++step)
            values[step % chains] = fmaf(values[step % chains], factor, 1.0f);
    }
    float sum = 0;
    for (const float value : values) sum += value;
    if (sum < 0) never_written = sum;  // Keeps the compiler from dropping the work.
}

}  // namespace

void cub_compact(const float* values, float threshold, float* kept, int* count, int n) {
    with_scratch(n, [&](void* scratch, std::size_t& bytes) {
        cub::DeviceSelect::If(scratch, bytes, values, kept, count, n, Above{threshold});
    });
}

void cub_segmented_sum(const int* keys, const float* values, int* run_keys, float* sums, int* count, int n) {
    with_scratch(n, [&](void* scratch, std::size_t& bytes) {
        cub::DeviceReduce::ReduceByKey(scratch, bytes, keys, run_keys, values, sums, count,
                                       cuda::std::plus<>{}, n);
    });
}

#if __has_include(<cub/device/device_merge.cuh>)
void cub_merge(const Record* a, int a_length, const Record* b, int b_length, Record* merged) {
    with_scratch(a_length + b_length, [&](void* scratch, std::size_t& bytes) {
        cub::DeviceMerge::MergeKeys(scratch, bytes, a, a_length, b, b_length, merged, ByKey{});
    });
}
#endif

void cub_radix_sort(const int* keys, int* sorted, int n) {
    with_scratch(n, [&](void* scratch, std::size_t& bytes) {
        cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, sorted, n);
    });
}

void multiply_adds(double flops) {
    constexpr int threads = 256;
    int device = 0;
    int multiprocessors = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
    const int blocks = 4 * multiprocessors;  // All run at once, on every card.
    const double flops_in_a_round = 2.0 * chains * chain_length * threads * blocks;
    multiply_add_kernel<<<blocks, threads>>>(0.5f, static_cast<int>(std::lround(flops / flops_in_a_round)));
}
