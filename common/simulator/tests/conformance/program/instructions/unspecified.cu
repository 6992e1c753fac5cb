// What PTX or the runtime leaves to the machine or to timing. It is recorded for reference and not compared.
#include <cstdio>

#include "../show.hpp"
#include "../topics.hpp"
#include "forms.cuh"

#define BAD_DIVISIONS(width)                              \
    BINARY(width, bad_divisions_##width, "div.u" #width); \
    BINARY(width, bad_divisions_##width, "div.s" #width); \
    BINARY(width, bad_divisions_##width, "rem.u" #width); \
    BINARY(width, bad_divisions_##width, "rem.s" #width)

#define SIGN_OF_NAN(width)                       \
    UNARY(width, nans_f##width, "abs.f" #width); \
    UNARY(width, nans_f##width, "neg.f" #width)

namespace {

struct Results {
    static __host__ __device__ void list(Forms& forms) {
        BAD_DIVISIONS(16);
        BAD_DIVISIONS(32);
        BAD_DIVISIONS(64);
        SIGN_OF_NAN(16);
        SIGN_OF_NAN(32);
        SIGN_OF_NAN(64);
        BINARY(64, nan_pairs_f64, "add.rn.f64");
        BINARY(64, nan_pairs_f64, "mul.rn.f64");
        BINARY(64, nan_pairs_f64, "div.rn.f64");
        BINARY(64, nan_pairs_f64, "min.f64");
        FORM(32, 32, 32, 32, wild_extracts, "bfe.u32 d, a, b, c");
        FORM(64, 64, 32, 32, wild_extracts, "bfe.u64 d, a, b, c");
        UNARY(32, arguments_f32, "sin.approx.f32");
        BINARY(32, few_pairs_f32, "div.approx.f32");
        // The second warp has four threads, so most of its lanes are absent.
        FORM(32, 32, 32, 32, few_pairs_32, "shfl.sync.down.b32 d, a, 2, 31, -1");
    }
};

__global__ void print_thread() {
    if (threadIdx.x % 12 == 0) printf("order of printing = thread %d\n", threadIdx.x);
}

__global__ void linger() {
    for (int i = 0; i < 200; ++i) __nanosleep(1000000);
}

void unfinished_work() {
    section("unfinished work");
    cudaEvent_t start = nullptr, stop = nullptr;
    float milliseconds = 0;
    SHOW(cudaEventCreate(&start));
    SHOW(cudaEventCreate(&stop));
    SHOW(cudaEventRecord(start));
    linger<<<1, 1>>>();
    SHOW(cudaEventRecord(stop));
    SHOW(cudaStreamQuery(nullptr));
    SHOW(cudaEventQuery(stop));
    SHOW(cudaEventElapsedTime(&milliseconds, start, stop));
    SHOW(cudaEventDestroy(start));
    SHOW(cudaEventDestroy(stop));
    SHOW(cudaDeviceSynchronize());
}

}  // namespace

void topic::unspecified() {
    print_forms<Results>();
    print_thread<<<1, 32>>>();
    cudaDeviceSynchronize();
    unfinished_work();
}
