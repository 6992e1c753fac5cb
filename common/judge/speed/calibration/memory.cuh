// The rates and latencies of DRAM and the caches, and of atomics.
#pragma once

#include <bit>

#include "bench.cuh"

inline constexpr int in_flight = 4;

// Which element an access goes to: the next, or any.
struct InOrder {
    __device__ unsigned operator()(unsigned number) const { return number; }
};

template <int spacing>
struct Scattered {
    __device__ unsigned operator()(unsigned number) const {
        number *= 0x9E3779B1U;
        number = (number ^ number >> 15) * 0x85EBCA77U;
        return (number ^ number >> 13) * spacing;
    }
};

__device__ inline unsigned access_number(int step) {
    return (blockIdx.x * in_flight + step) * threads + threadIdx.x;
}

__device__ inline float sum_of(float value) {
    return value;
}
__device__ inline float sum_of(float4 value) {
    return value.x + value.y + value.z + value.w;
}

// It passes the L1 cache by.
template <class Order, class T>
__global__ void read_all(const T* zeros, unsigned mask, float* never) {
    float sum = 0;
    for (int step = 0; step < in_flight; ++step)
        sum += sum_of(__ldcg(&zeros[Order{}(access_number(step)) & mask]));
    if (sum != 0) *never = sum;
}

template <class Order, class T>
__global__ void write_all(T* out, unsigned mask) {
    for (int step = 0; step < in_flight; ++step) out[Order{}(access_number(step)) & mask] = T{};
}

// Two threads fill each sector, so that DRAM need not read it first.
__global__ void write_scattered_sectors(float4* out, unsigned mask) {
    for (int step = 0; step < in_flight; ++step) {
        const unsigned number = access_number(step);
        out[(Scattered<2>{}(number / 2) + number % 2) & mask] = {};
    }
}

template <class T>
__global__ void copy(const T* in, T* out) {
    out[thread_number()] = in[thread_number()];
}

__global__ void copy_in_loop(const float* in, float* out, int steps) {
#pragma unroll 1
    for (int step = 0; step < steps; ++step) {
        const unsigned at = step * gridDim.x * blockDim.x + thread_number();
        out[at] = in[at];
    }
}

// Each load needs the one before, which gives 0.
template <bool is_shared>
__global__ void chase(const unsigned* zeros, int steps, unsigned stride, unsigned mask, unsigned* out) {
    __shared__ unsigned tile[1024];
    for (int at = 0; is_shared && at < 1024; ++at) tile[at] = zeros[at];
    unsigned zero = 0;
#pragma unroll 8
    for (int step = 0; step < steps; ++step)
        zero = ((is_shared ? tile : zeros) + (step * stride & mask))[zero];
    *out = zero;
}

template <class T>
__global__ void add_to_one_address(T* totals, unsigned zero) {
    atomicAdd(&totals[threadIdx.x & zero], T{1});
}

__global__ void add_to_one_shared_float(float* out, unsigned zero, int times) {
    __shared__ float total[warp_size];
    if (threadIdx.x < warp_size) total[threadIdx.x] = 0;
    __syncthreads();
    for (int time = 0; time < times; ++time) atomicAdd(&total[threadIdx.x & zero], 1.0f);
    __syncthreads();
    out[thread_number()] = total[0];
}

inline void measure_rates(const Bench& bench) {
    const auto* const zeros = reinterpret_cast<const float4*>(bench.zeros);
    auto* const scratch = reinterpret_cast<float4*>(bench.scratch);
    constexpr unsigned accesses = 1 << 24;
    constexpr unsigned blocks = accesses / threads / in_flight;
    const auto mask_for = [](std::size_t bytes, std::size_t element) {
        return static_cast<unsigned>(bytes / element - 1);
    };
    const auto gathers_per_ns = [&](std::size_t bytes) {
        return accesses / bench.ns([&] {
            read_all<Scattered<1>><<<blocks, threads>>>(bench.zeros, mask_for(bytes, 4), bench.scratch);
        });
    };

    const std::size_t vectors = bench.bytes / sizeof(float4);
    record("memory_read_gb_s", bench.bytes / bench.ns([&] {
        read_all<InOrder><<<vectors / threads / in_flight, threads>>>(zeros, ~0U, bench.scratch);
    }));
    record("memory_copy_gb_s",
           2.0 * bench.bytes / bench.ns([&] { copy<<<vectors / threads, threads>>>(zeros, scratch); }));
    record("scattered_writes_per_ns", accesses / 2 / bench.ns([&] {
        write_scattered_sectors<<<blocks, threads>>>(scratch, mask_for(bench.bytes, 16));
    }));

    // A gather from twice the cache's size or more misses in proportion, which shows how much the cache
    // holds.
    const double from_all = gathers_per_ns(bench.bytes);
    const std::size_t middle = std::min(std::bit_ceil(2 * bench.l2_bytes), bench.bytes / 4);
    const double ratio = from_all / gathers_per_ns(middle);
    const double held = std::clamp((1 - ratio) / (1.0 / middle - ratio / bench.bytes), 0.4 * bench.l2_bytes,
                                   1.0 * bench.l2_bytes);
    record("l2_usable_bytes", held);
    record("scattered_reads_per_ns", from_all * (1 - held / bench.bytes));

    const std::size_t small = std::bit_floor(bench.l2_bytes / 4);
    record("l2_read_gb_s", 16.0 * accesses / bench.ns([&] {
        read_all<InOrder><<<blocks, threads>>>(zeros, mask_for(small, 16), bench.scratch);
    }));
    record("l2_write_gb_s", 16.0 * accesses / bench.ns([&] {
        write_all<InOrder><<<blocks, threads>>>(scratch, mask_for(small, 16));
    }));
    record("l2_reads_per_ns", gathers_per_ns(small));
    record("l2_writes_per_ns", accesses / bench.ns([&] {
        write_all<Scattered<1>><<<blocks, threads>>>(bench.scratch, mask_for(small, 4));
    }));
}

inline void measure_latencies(const Bench& bench) {
    const auto* const zeros = reinterpret_cast<const unsigned*>(bench.zeros);
    auto* const out = reinterpret_cast<unsigned*>(bench.scratch);
    constexpr unsigned stride = 37 * warp_size;
    constexpr double address_cycles = 4;
    constexpr int steps = 8192;
    const auto latency = [&](auto kernel, std::size_t bytes) {
        const auto cycles = [&](int count) {
            return bench.cycles([&] { kernel<<<1, 1>>>(zeros, count, stride, bytes / 4 - 1, out); });
        };
        return (cycles(2 * steps) - cycles(steps)) / steps - address_cycles;
    };
    record("shared_latency_cycles", latency(chase<true>, 4096));
    record("l1_latency_cycles", latency(chase<false>, 4096));
    record("l2_latency_cycles", latency(chase<false>, std::bit_floor(bench.l2_bytes / 4)));

    // With one block on each multiprocessor, a copy waits for one load after another: in a loop, or in block
    // after block.
    constexpr double loop_cycles = 30;
    const int shared_bytes = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    require(cudaFuncSetAttribute(copy<float>, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
    const int waves = std::min<std::size_t>(1024, bench.bytes / 4 / threads / bench.multiprocessors);
    const double in_loop = bench.cycles([&] {
        copy_in_loop<<<bench.multiprocessors, threads>>>(bench.zeros, bench.scratch, waves);
    }) / waves;
    const double in_blocks = bench.cycles([&] {
        copy<<<waves * bench.multiprocessors, threads, shared_bytes>>>(bench.zeros, bench.scratch);
    }) / waves;
    record("memory_latency_cycles", in_loop - loop_cycles);
    record("block_overhead_cycles", std::max(in_blocks - in_loop, 1.0));
}

inline void measure_atomics(const Bench& bench) {
    constexpr int blocks = 1024;
    record("atomic_ns", bench.ns([&] {
        add_to_one_address<<<blocks, threads>>>(reinterpret_cast<int*>(bench.scratch), 0);
    }) / (blocks * threads));
    record("float_atomic_ns",
           bench.ns([&] { add_to_one_address<<<blocks, threads>>>(bench.scratch, 0); }) / (blocks * threads));
    constexpr int times = 16;
    constexpr int passes_of_a_try = 3;
    const double cycles =
        bench.cycles([&] { add_to_one_shared_float<<<bench.full_wave, threads>>>(bench.scratch, 0, times); });
    record("shared_retry_cycles",
           std::max(cycles * bench.multiprocessors / bench.full_wave / (threads * times) - passes_of_a_try,
                    1.0));
}
