// `light_mistakes NAME wrong` makes one mistake with cuBLASLt or cuRAND, and `right` avoids it.
// The line that deserves the blame ends in a comment with the name.
#include <cublasLt.h>
#include <curand.h>

#include <string>

#include "../../tests/programs/correct/check.hpp"

// clang-format off
int main(int, char** words) {
    const auto makes = [&](const char* mistake) { return std::string(words[2]) == "wrong" && std::string(words[1]) == mistake; };
    const OnDevice<float> a(12), b(20), d(15);
    float on_host[20];

    curandGenerator_t generator = nullptr;
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);  // leaked-generator
    curandGenerateNormal(generator, a.data(), makes("odd-count") ? 11 : 12, 0, 1);  // odd-count
    curandGenerateUniform(generator, makes("host-numbers") ? on_host : b.data(), makes("count-in-bytes") ? 80 : 20);  // host-numbers count-in-bytes
    if (!makes("leaked-generator")) curandDestroyGenerator(generator);

    cublasLtHandle_t handle = nullptr;
    cublasLtMatmulDesc_t product = nullptr;
    cublasLtMatrixLayout_t of_a = nullptr, of_b = nullptr, of_d = nullptr;
    cublasLtCreate(&handle);
    cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F);
    cublasLtMatrixLayoutCreate(&of_a, CUDA_R_32F, 3, 4, makes("wide-layout") ? 4 : 3);
    cublasLtMatrixLayoutCreate(&of_b, CUDA_R_32F, makes("shapes") ? 5 : 4, makes("shapes") ? 4 : 5, makes("shapes") ? 5 : 4);
    cublasLtMatrixLayoutCreate(&of_d, CUDA_R_32F, 3, 5, 3);  // leaked-layout
    const float alpha = 1, beta = makes("unwritten-c") ? 1 : 0;
    cublasLtMatmul(handle, product, &alpha, a.data(), of_a, b.data(), of_b, &beta, d.data(), of_d, d.data(), of_d, nullptr, nullptr, 0, nullptr);  // shapes wide-layout unwritten-c
    cudaDeviceSynchronize();
    cublasLtMatrixLayoutDestroy(of_a);
    cublasLtMatrixLayoutDestroy(of_b);
    if (!makes("leaked-layout")) cublasLtMatrixLayoutDestroy(of_d);
    cublasLtMatmulDescDestroy(product);
    cublasLtDestroy(handle);
    return verdict();
}
// clang-format on
