// The rate of each pipe, and of cuBLAS.
#pragma once

#include <cublas_v2.h>
#include <mma.h>

#include "bench.cuh"

inline constexpr int chains = 8;  // Independent, so that no instruction waits for the one before it.
inline constexpr int rounds = 1024;

struct MultiplyAdd {
    template <class T>
    __device__ T operator()(T value, T term) const {
        return value * value + term;
    }
};

struct Sine {
    __device__ float operator()(float value, float) const { return __sinf(value); }
};

template <class Step, class T>
__global__ void repeat(T* out, T term) {
    T values[chains];
    for (int chain = 0; chain < chains; ++chain) values[chain] = term * static_cast<T>(threadIdx.x + chain);
#pragma unroll 32
    for (int round = 0; round < rounds; ++round) {
        for (T& value : values) value = Step{}(value, term);
    }
    T sum = 0;
    for (const T value : values) sum += value;
    out[thread_number()] = sum;
}

__global__ void repeat_tensor_product(float* out) {
#if __CUDA_ARCH__ >= 700
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, col_major> b;
    fragment<accumulator, 16, 16, 16, float> sums[chains / 2];
    fill_fragment(a, __float2half(threadIdx.x * 0.01f));
    fill_fragment(b, __float2half(0.01f));
    for (int chain = 0; chain < chains / 2; ++chain) fill_fragment(sums[chain], chain);
#pragma unroll 8
    for (int round = 0; round < rounds; ++round) {
        for (auto& sum : sums) mma_sync(sum, a, b, sum);
    }
    float total = 0;
    for (const auto& sum : sums) {
        for (const float element : sum.x) total += element;
    }
    out[thread_number()] = total;
#endif
}

template <class Step, class T>
double lanes_of(const Bench& bench) {
    const int blocks = 2 * bench.full_wave;
    const double cycles =
        bench.cycles([&] { repeat<Step><<<blocks, threads>>>(reinterpret_cast<T*>(bench.scratch), T{0}); });
    return 1.0 * blocks * threads * chains * rounds / bench.multiprocessors / cycles;
}

// The inputs are not zeros, on which a GPU draws less power and runs faster.
__global__ void fill_with_noise(unsigned short* values) {
    const unsigned bits = thread_number() * 0x9E3779B1U >> 16;
    values[thread_number()] = (bits & 0x83FF) | 0x3C00;
}

inline double cublas_tflops(const Bench& bench, cudaDataType inputs, cudaDataType output,
                            cublasComputeType_t compute) {
    constexpr int side = 4096;
    const int n = bench.bytes >= std::size_t{side} * side * 16 ? side : side / 2;
    const std::size_t room = std::size_t{8} * n * n;
    char* const matrices = reinterpret_cast<char*>(bench.scratch);
    fill_with_noise<<<room / 2 / threads, threads>>>(reinterpret_cast<unsigned short*>(matrices));
    const float floats[] = {1, 0};
    const double doubles[] = {1, 0};
    const auto scalar = [&](int which) {
        return output == CUDA_R_64F ? static_cast<const void*>(&doubles[which]) : &floats[which];
    };
    cublasHandle_t handle = nullptr;
    bool works = cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS;
    const double ns = bench.ns([&] {
        works = works && cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, scalar(0), matrices, inputs,
                                      n, matrices, inputs, n, scalar(1), matrices + room, output, n, compute,
                                      CUBLAS_GEMM_DEFAULT) == CUBLAS_STATUS_SUCCESS;
    });
    cublasDestroy(handle);
    require(works ? cudaSuccess : cudaErrorNotSupported);
    return 2e-3 * n * n * n / ns;
}

inline void measure_arithmetic(const Bench& bench) {
    const double fp32_lanes = record("fp32_lanes", lanes_of<MultiplyAdd, float>(bench));
    record("integer_lanes", lanes_of<MultiplyAdd, unsigned>(bench));
    record("fp64_lanes", lanes_of<MultiplyAdd, double>(bench));
    record("special_lanes", lanes_of<Sine, float>(bench));
    const double products = 16.0 * 16 * 16 * (chains / 2) * rounds * (threads / warp_size) * bench.full_wave /
                            bench.multiprocessors;
    const bool has_tensor_cores = attribute(cudaDevAttrComputeCapabilityMajor) >= 7;
    record("tensor_lanes", has_tensor_cores ? products / bench.cycles([&] {
        repeat_tensor_product<<<bench.full_wave, threads>>>(bench.scratch);
    })
                                            : fp32_lanes);
    record("cublas_fp32_tflops", cublas_tflops(bench, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F));
    record("cublas_fp64_tflops", cublas_tflops(bench, CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F));
    record("cublas_fp16_tflops", cublas_tflops(bench, CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F));
}
