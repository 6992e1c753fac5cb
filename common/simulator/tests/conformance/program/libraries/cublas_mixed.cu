// cuBLAS's products in reduced and mixed precision: which types go together, on sums that are exact.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "../topics.hpp"
#include "libraries.hpp"

namespace {

struct Type {
    const char* name;
    cudaDataType code;
};

constexpr Type f16{"16F", CUDA_R_16F}, bf16{"16BF", CUDA_R_16BF}, f32{"32F", CUDA_R_32F},
    f64{"64F", CUDA_R_64F}, i8{"8I", CUDA_R_8I}, i32{"32I", CUDA_R_32I};

struct Compute {
    const char* name;
    cublasComputeType_t code;
    Type scalars;
};

constexpr Compute computes[] = {
    {"16F", CUBLAS_COMPUTE_16F, f16},
    {"32F", CUBLAS_COMPUTE_32F, f32},
    {"32F_PEDANTIC", CUBLAS_COMPUTE_32F_PEDANTIC, f32},
    {"32F_FAST_16F", CUBLAS_COMPUTE_32F_FAST_16F, f32},
    {"32F_FAST_TF32", CUBLAS_COMPUTE_32F_FAST_TF32, f32},
    {"64F", CUBLAS_COMPUTE_64F, f64},
    {"32I", CUBLAS_COMPUTE_32I, i32},
};

// Calls visit with a zero of the type.
template <class Visit>
void with(Type type, Visit visit) {
    switch (type.code) {
        case CUDA_R_16F: return visit(__half{});
        case CUDA_R_16BF: return visit(__nv_bfloat16{});
        case CUDA_R_32F: return visit(float{});
        case CUDA_R_64F: return visit(double{});
        case CUDA_R_8I: return visit(static_cast<signed char>(0));
        default: return visit(int{});
    }
}

constexpr int side = 4, count = 2 * side * side;

void* numbers(Type type, int first) {
    void* array = nullptr;
    with(type, [&](auto zero) {
        std::vector<decltype(zero)> values;
        for (int i = first; i < first + count; ++i) values.push_back(static_cast<float>(i * i % 7 - 2));
        array = uploaded(values);
    });
    return array;
}

void show_numbers(cublasStatus_t status, Type type, const void* array, int shown) {
    std::printf(" %s", cublasGetStatusName(status));
    with(type, [&](auto zero) {
        std::vector<decltype(zero)> values(status == CUBLAS_STATUS_SUCCESS ? shown : 0);
        cudaMemcpy(values.data(), array, values.size() * sizeof zero, cudaMemcpyDeviceToHost);
        for (const auto value : values) std::printf(" %g", static_cast<float>(value) + 0.0);
    });
    std::printf("\n");
}

void show_gemm(cublasHandle_t h, Type a, Type b, Type c, Compute compute) {
    std::printf("GemmEx: %s %s %s in %s =", a.name, b.name, c.name, compute.name);
    void* sum = numbers(c, 2);
    with(compute.scalars, [&](auto zero) {
        const decltype(zero) alpha = 2.F, beta = 1.F;
        show_numbers(cublasGemmEx(h, CUBLAS_OP_T, CUBLAS_OP_N, side, side, side, &alpha, numbers(a, 0),
                                  a.code, side, numbers(b, 1), b.code, side, &beta, sum, c.code, side,
                                  compute.code, CUBLAS_GEMM_DEFAULT),
                     c, sum, 6);
    });
}

}  // namespace

void topic::cublas_mixed() {
    cublasHandle_t h = nullptr;
    cublasCreate(&h);
    const std::pair<Type, Type> pairs[] = {{f16, f16}, {f16, f32}, {bf16, bf16}, {bf16, f32}, {f32, f32},
                                           {f32, f16}, {f64, f64}, {i8, i32},    {i8, f32}};
    for (const auto& [in, out] : pairs) {
        for (const Compute& compute : computes) show_gemm(h, in, in, out, compute);
    }
    show_gemm(h, f16, f32, f32, computes[1]);

    section("others");
    constexpr auto N = CUBLAS_OP_N;
    const __half two = 2.F, one = 1.F;
    const float alpha = 2, beta = 1;
    const auto *a = static_cast<__half*>(numbers(f16, 0)), *b = static_cast<__half*>(numbers(f16, 1));
    auto* c = static_cast<__half*>(numbers(f16, 2));
    auto* d = static_cast<float*>(numbers(f32, 2));
    show_key("Hgemm");
    show_numbers(cublasHgemm(h, N, N, 4, 3, 2, &two, a, 4, b, 2, &one, c, 4), f16, c, count);
    show_key("HgemmStridedBatched");
    show_numbers(cublasHgemmStridedBatched(h, N, N, 4, 3, 2, &two, a, 4, 8, b, 2, 8, &one, c, 4, 16, 2), f16,
                 c, count);
    show_key("SgemmEx");
    show_numbers(
        cublasSgemmEx(h, N, N, 4, 3, 2, &alpha, a, CUDA_R_16F, 4, b, CUDA_R_16F, 2, &beta, d, CUDA_R_32F, 4),
        f32, d, count);
    show_key("GemmStridedBatchedEx");
    show_numbers(
        cublasGemmStridedBatchedEx(h, N, N, 4, 3, 2, &alpha, a, CUDA_R_16F, 4, 8, b, CUDA_R_16F, 2, 8, &beta,
                                   d, CUDA_R_32F, 4, 16, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
        f32, d, count);
    cublasDestroy(h);
}
