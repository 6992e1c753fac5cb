#include <cublas_v2.h>

#include "yardsticks.hpp"

namespace {

constexpr float one = 1.0f;
constexpr float zero = 0.0f;

// Made during the first call, which is never timed. Its default math mode keeps floats off the tensor cores.
cublasHandle_t handle() {
    static cublasHandle_t made = nullptr;
    if (made == nullptr) cublasCreate(&made);
    return made;
}

}  // namespace

bool cublas_product(const float* a, const float* b, float* c, int m, int n, int k) {
    return cublasSgemm(handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n) ==
           CUBLAS_STATUS_SUCCESS;
}

bool cublas_half_product(const __half* a, const __half* b, float* c, int m, int n, int k) {
    return cublasGemmEx(handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, CUDA_R_16F, n, a, CUDA_R_16F, k,
                        &zero, c, CUDA_R_32F, n, CUBLAS_COMPUTE_32F,
                        CUBLAS_GEMM_DEFAULT) == CUBLAS_STATUS_SUCCESS;
}

// Handouts end here.
