// Handles and scratch memory are made in the first call, which is a warm-up. A call that fails leaves its
// output unwritten, which the check reports.
#include <cublas_v2.h>

#include <cstddef>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "harness/timing/scratch.hpp"
#include "yardsticks.hpp"

using warpbook::harness::with_scratch;

void cublas_dot(const float* a, const float* b, float* result, int n) {
    static const cublasHandle_t handle = [] {
        cublasHandle_t created = nullptr;
        cublasCreate(&created);
        cublasSetPointerMode(created, CUBLAS_POINTER_MODE_DEVICE);
        return created;
    }();
    cublasSdot(handle, n, a, 1, b, 1, result);
}

void cub_sum(const float* values, float* sum, int n) {
    with_scratch(n, [&](void* scratch, std::size_t& bytes) {
        cub::DeviceReduce::Sum(scratch, bytes, values, sum, n);
    });
}

void cub_histogram(const unsigned char* bytes, unsigned int* bins, int n) {
    with_scratch(n, [&](void* scratch, std::size_t& scratch_bytes) {
        cub::DeviceHistogram::HistogramEven(scratch, scratch_bytes, bytes, bins, 257, 0, 256, n);
    });
}

// Handouts end here.

void cub_prefix_sum(const int* in, int* out, int n) {
    with_scratch(n, [&](void* scratch, std::size_t& bytes) {
        cub::DeviceScan::ExclusiveSum(scratch, bytes, in, out, n);
    });
}
