// cuBLASLt's product, with its orders, batches and epilogues.
#include <cublasLt.h>

#include "../topics.hpp"
#include "libraries.hpp"

namespace {

cublasLtMatrixLayout_t layout(int rows, int columns, int leading, cublasLtOrder_t order = CUBLASLT_ORDER_COL,
                              int batches = 1) {
    cublasLtMatrixLayout_t made = nullptr;
    cublasLtMatrixLayoutCreate(&made, CUDA_R_32F, rows, columns, leading);
    const int64_t stride = 16;
    cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order);
    cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batches, sizeof batches);
    cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride,
                                     sizeof stride);
    return made;
}

template <class T>
cublasStatus_t set(cublasLtMatmulDesc_t operation, cublasLtMatmulDescAttributes_t attribute, T value) {
    return cublasLtMatmulDescSetAttribute(operation, attribute, &value, sizeof value);
}

}  // namespace

void topic::cublas_lt() {
    section("product");
    std::vector<float> values(32);
    for (int i = 0; i < 32; ++i) values[i] = static_cast<float>(i * 7 % 11 - 5);
    float *a = uploaded(values), *b = uploaded(values), *c = uploaded(values), *d = uploaded(values),
          *bias = uploaded(values);
    cublasLtHandle_t handle = nullptr;
    cublasLtMatmulDesc_t operation = nullptr;
    SHOW(cublasLtCreate(&handle));
    SHOW(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    float alpha = 2, beta = 1;
    const auto multiply = [&](cublasLtMatrixLayout_t left, cublasLtMatrixLayout_t right,
                              cublasLtMatrixLayout_t out) {
        return cublasLtMatmul(handle, operation, &alpha, a, left, b, right, &beta, c, out, d, out, nullptr,
                              nullptr, 0, nullptr);
    };
    constexpr cublasLtOrder_t by_rows = CUBLASLT_ORDER_ROW, by_columns = CUBLASLT_ORDER_COL;
    SHOW_WITH(d, 8, multiply(layout(2, 3, 2), layout(3, 4, 3), layout(2, 4, 2)));
    SHOW_WITH(d, 8, multiply(layout(2, 3, 3, by_rows), layout(3, 4, 4, by_rows), layout(2, 4, 4, by_rows)));
    SHOW_WITH(d, 24,
              multiply(layout(2, 3, 2, by_columns, 2), layout(3, 4, 3, by_columns, 2),
                       layout(2, 4, 2, by_columns, 2)));
    section("wrong");
    SHOW(multiply(layout(2, 3, 2), layout(4, 4, 4), layout(2, 4, 2)));
    SHOW(multiply(layout(2, 3, 2), layout(3, 4, 3), layout(3, 4, 3)));
    SHOW(multiply(layout(2, 3, 1), layout(3, 4, 3), layout(2, 4, 2)));
    SHOW(multiply(layout(2, 3, 2, by_columns, 3), layout(3, 4, 3, by_columns, 2),
                  layout(2, 4, 2, by_columns, 2)));
    SHOW(set(operation, CUBLASLT_MATMUL_DESC_TRANSA, int64_t{1}));
    section("epilogues");
    SHOW(set(operation, CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T));
    SHOW(set(operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias));
    alpha = 0.03125f, beta = 0;
    for (const auto epilogue :
         {CUBLASLT_EPILOGUE_BIAS, CUBLASLT_EPILOGUE_RELU, CUBLASLT_EPILOGUE_RELU_BIAS}) {
        set(operation, CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
        SHOW_WITH(d, 16, multiply(layout(4, 4, 4), layout(4, 4, 4), layout(4, 4, 4)));
    }
    section("heuristic");
    cublasLtMatmulPreference_t preference = nullptr;
    SHOW(cublasLtMatmulPreferenceCreate(&preference));
    cublasLtMatmulHeuristicResult_t result{};
    int found = 0;
    const cublasLtMatrixLayout_t square = layout(4, 4, 4);
    SHOW(cublasLtMatmulAlgoGetHeuristic(handle, operation, square, square, square, square, preference, 1,
                                        &result, &found));
    SHOW(found);
    SHOW(cublasLtMatmulAlgoGetHeuristic(handle, operation, layout(3, 4, 4), square, square, square,
                                        preference, 1, &result, &found));
    SHOW(cublasLtDestroy(handle));
}
