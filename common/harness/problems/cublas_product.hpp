// The yardstick for work on the tensor cores: cuBLAS's product of halves, with its sums in float.
#pragma once

#include <cublas_v2.h>

#include "harness/session/session.hpp"

namespace warpbook::harness {

class CublasProduct {
public:
    static constexpr const char* label = "cuBLAS FP16";

    CublasProduct() { accept(cublasCreate(&handle_)); }
    CublasProduct(const CublasProduct&) = delete;
    CublasProduct& operator=(const CublasProduct&) = delete;
    ~CublasProduct() { cublasDestroy(handle_); }

    // C = A·Bᵀ, all row-major.
    void operator()(const __half* a, const __half* b, __half* c, int m, int n, int k) const {
        const float one = 1.0f;
        const float zero = 0.0f;
        accept(cublasGemmEx(handle_, CUBLAS_OP_T, CUBLAS_OP_N, n, m, k, &one, b, CUDA_R_16F, k, a, CUDA_R_16F,
                            k, &zero, c, CUDA_R_16F, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    }

private:
    static void accept(cublasStatus_t status) {
        if (status != CUBLAS_STATUS_SUCCESS)
            Session::current().give_up("cuBLAS refused the product that yours is timed beside.");
    }

    cublasHandle_t handle_ = nullptr;
};

}  // namespace warpbook::harness
