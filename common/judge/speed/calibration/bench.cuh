// What all the microbenchmarks share: the device, its memory and a stopwatch.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

inline constexpr int threads = 256;
inline constexpr int warp_size = 32;

inline void require(cudaError_t error) {
    if (error == cudaSuccess) return;
    std::fprintf(stderr, "%s.", cudaGetErrorString(error));
    std::_Exit(1);  // What it has printed of the card file stays in its buffer.
}

inline int attribute(cudaDeviceAttr which) {
    int value = 0;
    require(cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

// One member of the card file.
inline double record(const char* key, double value) {
    std::printf(",\n\"%s\": %.9g", key, value);
    return value;
}

__device__ inline unsigned thread_number() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void spin(long long cycles) {
    for (const long long start = clock64(); clock64() - start < cycles;) {
    }
}

template <class Sample>
double median_of(Sample sample) {
    std::vector<double> values(9);
    sample();
    std::generate(values.begin(), values.end(), sample);
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

// By the host's clock, from an idle GPU until the work returns.
template <class Work>
double host_ns(Work work) {
    return median_of([&] {
        require(cudaDeviceSynchronize());
        const auto start = std::chrono::steady_clock::now();
        work();
        return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
    });
}

class Bench {
public:
    Bench() {
        std::size_t free_bytes = 0;
        std::size_t total_bytes = 0;
        require(cudaMemGetInfo(&free_bytes, &total_bytes));
        while (3 * bytes > free_bytes) bytes /= 2;
        require(cudaMalloc(&zeros, bytes));
        require(cudaMalloc(&scratch, bytes));
        require(cudaMemset(zeros, 0, bytes));
        require(cudaMemset(scratch, 0, bytes));
        require(cudaEventCreate(&start_));
        require(cudaEventCreate(&stop_));
        spin<<<multiprocessors, threads>>>(400'000'000);  // An idle GPU needs a while to raise its clocks.
        overhead_ns = between_events_ns([] { spin<<<1, 1>>>(0); });
        cycles_per_ns = 2e6 / ns([] { spin<<<1, 1>>>(2'000'000); });
    }

    // The work is queued behind a long kernel, so that the host's speed does not count.
    template <class Work>
    double between_events_ns(Work work) const {
        return median_of([&] {
            spin<<<1, 1>>>(2'000'000);
            require(cudaEventRecord(start_));
            work();
            require(cudaGetLastError());
            require(cudaEventRecord(stop_));
            require(cudaEventSynchronize(stop_));
            float milliseconds = 0;
            require(cudaEventElapsedTime(&milliseconds, start_, stop_));
            return 1e6 * milliseconds;
        });
    }

    // Without the cost of one launch.
    template <class Work>
    double ns(Work work) const {
        return between_events_ns(work) - overhead_ns;
    }
    template <class Work>
    double cycles(Work work) const {
        return ns(work) * cycles_per_ns;
    }

    const int multiprocessors = attribute(cudaDevAttrMultiProcessorCount);
    const int full_wave = multiprocessors * (attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / threads);
    const std::size_t l2_bytes = attribute(cudaDevAttrL2CacheSize);
    // Two buffers of a power of two of bytes. The program's end frees them.
    std::size_t bytes = std::size_t{1} << 30;
    float* zeros = nullptr;
    float* scratch = nullptr;
    double cycles_per_ns = 0;
    double overhead_ns = 0;

private:
    cudaEvent_t start_ = nullptr;
    cudaEvent_t stop_ = nullptr;
};
