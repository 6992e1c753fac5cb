// The part of cuBLAS and cuSPARSE that works without a GPU: the names of statuses, and descriptors.
#include "../topics.hpp"
#include "libraries.hpp"

void topic::descriptors() {
    section("statuses");
    for (int i = 0; i < 18; ++i) {
        const auto blas = static_cast<cublasStatus_t>(i);
        const auto sparse = static_cast<cusparseStatus_t>(i);
        std::printf("cuBLAS status %d = %s: %s\n", i, cublasGetStatusName(blas), cublasGetStatusString(blas));
        std::printf("cuSPARSE status %d = %s: %s\n", i, cusparseGetErrorName(sparse),
                    cusparseGetErrorString(sparse));
    }

    section("null");
    alignas(16) float x[8] = {};
    SHOW(cublasDestroy(nullptr));
    SHOW(cublasSscal(nullptr, 1, x, x, 1));
    SHOW(cusparseDestroy(nullptr));
    SHOW(cusparseSetStream(nullptr, nullptr));
    SHOW(cusparseDestroySpMat(nullptr));
    SHOW(cusparseDestroyDnMat(nullptr));
    SHOW(cusparseDestroyDnVec(nullptr));
    SHOW(cusparseDestroySpVec(nullptr));
    SHOW(cusparseDestroyMatDescr(nullptr));
    SHOW(cusparseSpGEMM_destroyDescr(nullptr));

    section("sparse");
    constexpr auto i32 = CUSPARSE_INDEX_32I, i64 = CUSPARSE_INDEX_64I;
    constexpr auto from_0 = CUSPARSE_INDEX_BASE_ZERO, from_1 = CUSPARSE_INDEX_BASE_ONE;
    constexpr auto f32 = CUDA_R_32F;
    constexpr auto by_rows = CUSPARSE_ORDER_ROW, by_columns = CUSPARSE_ORDER_COL;
    cusparseSpMatDescr_t m = nullptr;
    SHOW(cusparseCreateCsr(nullptr, 2, 3, 1, x, x, x, i32, i32, from_0, f32));
    SHOW(cusparseCreateCsr(&m, -2, 3, 0, x, x, x, i32, i32, from_0, f32));
    SHOW(cusparseCreateCsr(&m, 2, 3, -1, x, x, x, i32, i32, from_0, f32));
    SHOW(cusparseCreateCsr(&m, 2, 3, 7, x, x, x, i32, i32, from_0, f32));
    SHOW(cusparseCreateCsc(&m, 2, 3, 7, x, x, x, i32, i32, from_0, f32));
    SHOW(cusparseCreateCoo(&m, 2, 3, 7, x, x, x, i32, from_0, f32));
    SHOW(cusparseCreateCsr(&m, 2, 3, 1, x, x, x, i32, i64, from_0, f32));
    SHOW(cusparseCreateCsr(&m, 2, 3, 1, x, x, x, i32, i32, static_cast<cusparseIndexBase_t>(2), f32));
    SHOW(cusparseCreateCsr(&m, 0, 0, 0, nullptr, nullptr, nullptr, i32, i32, from_0, f32));
    SHOW(cusparseCreateCoo(&m, 2, 3, 1, nullptr, nullptr, nullptr, i64, from_0, f32));
    SHOW(cusparseCreateBsr(&m, 2, 3, 1, 0, 0, x, x, x, i32, i32, from_0, f32, by_rows));
    SHOW(cusparseCreateBsr(&m, 2, 3, 4, 2, 2, x, x, x, i32, i32, from_0, f32, by_rows));
    int64_t rows = 0, columns = 0, nnz = 0;
    SHOW((cusparseSpMatGetSize(m, &rows, &columns, &nnz), rows * 10000 + columns * 100 + nnz));
    SHOW(cusparseCreateCsc(&m, 2, 3, 6, x, x, x, i64, i64, from_1, f32));
    SHOW((cusparseSpMatGetSize(m, &rows, &columns, &nnz), rows * 10000 + columns * 100 + nnz));
    SHOW(cusparseSpMatGetSize(m, nullptr, nullptr, &nnz));
    SHOW(cusparseCsrSetPointers(m, x, x, x));
    SHOW(cusparseCscSetPointers(m, x, x + 1, x + 2));
    SHOW(cusparseCscSetPointers(m, x, x + 4, x + 2));
    void* values = nullptr;
    SHOW((cusparseSpMatGetValues(m, &values), values == x + 2));
    cusparseIndexBase_t base = from_0;
    SHOW((cusparseSpMatGetIndexBase(m, &base), +base));
    cusparseSpVecDescr_t picked = nullptr;
    SHOW(cusparseCreateSpVec(&picked, 2, 3, x, x, i32, from_0, f32));
    SHOW(cusparseCreateSpVec(&picked, 0, 0, nullptr, nullptr, i32, from_0, f32));

    section("dense");
    cusparseDnVecDescr_t v = nullptr;
    cusparseDnMatDescr_t d = nullptr;
    SHOW(cusparseCreateDnVec(&v, -1, x, f32));
    SHOW(cusparseCreateDnVec(&v, 0, nullptr, f32));
    SHOW(cusparseCreateDnVec(&v, 2, nullptr, f32));
    SHOW(cusparseDnVecSetValues(v, nullptr));
    SHOW(cusparseCreateDnMat(&d, 3, 2, 2, x, f32, by_columns));
    SHOW(cusparseCreateDnMat(&d, 2, 3, 2, x, f32, by_rows));
    SHOW(cusparseCreateDnMat(&d, 3, 2, 2, nullptr, f32, by_rows));
    SHOW(cusparseCreateDnMat(&d, 3, 0, 0, nullptr, f32, by_rows));
    SHOW(cusparseCreateDnMat(&d, 3, 2, 3, x, f32, static_cast<cusparseOrder_t>(0)));

    section("alignment");
    void* const odd = reinterpret_cast<char*>(x) + 2;
    SHOW(cusparseCreateCsr(&m, 2, 3, 1, odd, x, x, i32, i32, from_0, f32));
    SHOW(cusparseCreateCoo(&m, 2, 3, 1, x, odd, x, i32, from_0, f32));
    SHOW(cusparseCreateCsr(&m, 2, 3, 1, x, x, x + 1, i32, i32, from_0, CUDA_R_64F));
    SHOW(cusparseCreateCsr(&m, 2, 3, 1, x + 1, x + 1, x + 1, i32, i32, from_0, f32));
    SHOW(cusparseSpMatSetValues(m, odd));
    SHOW(cusparseCreateDnVec(&v, 2, odd, f32));
    SHOW(cusparseDnVecSetValues(v, odd));
    SHOW(cusparseCreateDnMat(&d, 3, 2, 2, odd, f32, by_rows));
    SHOW(cusparseDnMatSetValues(d, odd));
    SHOW(cusparseCreateSpVec(&picked, 3, 2, odd, x, i32, from_0, f32));
    SHOW(cusparseCreateSpVec(&picked, 3, 2, x, odd, i32, from_0, f32));
    SHOW(cusparseSpVecSetValues(picked, odd));

    section("older");
    cusparseMatDescr_t properties = nullptr;
    SHOW(cusparseCreateMatDescr(&properties));
    SHOW(+cusparseGetMatIndexBase(properties));
    SHOW(+cusparseGetMatType(properties));
    SHOW(cusparseSetMatIndexBase(properties, static_cast<cusparseIndexBase_t>(2)));
    SHOW((cusparseSetMatIndexBase(properties, from_1), +cusparseGetMatIndexBase(properties)));
}
