// cuSPARSE at its edges: bad arguments, empty matrices, duplicates and disorder. Ordinary results are checked
// by programs/correct/cusparse.cu, which runs on a GPU as it is.
#include "../topics.hpp"
#include "libraries.hpp"

namespace {

using Ints = std::vector<int>;
constexpr auto i32 = CUSPARSE_INDEX_32I;
constexpr auto from_0 = CUSPARSE_INDEX_BASE_ZERO, from_1 = CUSPARSE_INDEX_BASE_ONE;
constexpr auto f32 = CUDA_R_32F;
constexpr auto N = CUSPARSE_OPERATION_NON_TRANSPOSE, T = CUSPARSE_OPERATION_TRANSPOSE;
const float one = 1, zero = 0, two = 2;

float* values() {
    return uploaded<float>({1, -1, 3, 4, 5, 6, 7, 8, 9});
}
void* ample() {
    return uploaded(std::vector<char>(1 << 24));
}

cusparseSpMatDescr_t csr(int columns, const Ints& offsets, const Ints& indices) {
    cusparseSpMatDescr_t matrix = nullptr;
    cusparseCreateCsr(&matrix, offsets.size() - 1, columns, indices.size(), uploaded(offsets),
                      uploaded(indices), values(), i32, i32, from_0, f32);
    return matrix;
}

cusparseDnVecDescr_t vector(int size, float* data) {
    cusparseDnVecDescr_t result = nullptr;
    cusparseCreateDnVec(&result, size, data, f32);
    return result;
}

cusparseDnMatDescr_t dense(int rows, int columns, float* data) {
    cusparseDnMatDescr_t result = nullptr;
    cusparseCreateDnMat(&result, rows, columns, columns, data, f32, CUSPARSE_ORDER_ROW);
    return result;
}

int64_t nnz_of(cusparseSpMatDescr_t matrix) {
    int64_t rows = 0, columns = 0, nnz = 0;
    cusparseSpMatGetSize(matrix, &rows, &columns, &nnz);
    return nnz;
}

void products(cusparseHandle_t h) {
    section("products");
    const auto a = csr(3, {0, 2, 3}, {0, 2, 1}), empty = csr(3, {0, 0, 0}, {}),
               messy = csr(3, {0, 3, 3}, {2, 0, 2});
    cusparseSpMatDescr_t triplets = nullptr;
    cusparseCreateCoo(&triplets, 2, 3, 3, uploaded(Ints{0, 1, 1}), uploaded(Ints{0, 2, 1}), values(), i32,
                      from_0, f32);
    float* out = values();
    void* buffer = ample();
    const auto x = vector(3, values()), y = vector(2, out);
    const auto any = CUSPARSE_SPMV_ALG_DEFAULT;
    size_t bytes = 0;
    SHOW((cusparseSpMV_bufferSize(h, N, &one, a, x, &zero, y, f32, any, &bytes), bytes > 0));
    SHOW((cusparseSpMV_bufferSize(h, N, &one, triplets, x, &zero, y, f32, any, &bytes), bytes > 0));
    SHOW(cusparseSpMV_bufferSize(h, N, &one, a, x, &zero, y, f32, any, nullptr));
    SHOW(cusparseSpMV(h, T, &one, a, x, &zero, y, f32, any, buffer));
    SHOW(cusparseSpMV(h, N, &one, a, vector(4, values()), &zero, y, f32, any, buffer));
    SHOW(cusparseSpMV(h, N, &one, a, x, &zero, y, CUDA_R_64F, any, buffer));
    SHOW(cusparseSpMV(h, N, nullptr, a, x, &zero, y, f32, any, buffer));
    SHOW(cusparseSpMV(h, N, &one, nullptr, x, &zero, y, f32, any, buffer));
    SHOW_WITH(out, 2, cusparseSpMV(h, N, &one, empty, x, &two, y, f32, any, buffer));
    SHOW_WITH(out, 2, cusparseSpMV(h, N, &one, messy, x, &zero, y, f32, any, buffer));
    SHOW_WITH(out, 2, cusparseSpMV(h, N, &one, triplets, x, &zero, y, f32, any, buffer));
    SHOW(cusparseSpMV(h, N, &one, triplets, x, &zero, y, f32, any, nullptr));
    const auto b = dense(3, 2, values()), c = dense(2, 2, out);
    for (const auto matrix : {a, triplets}) {
        section(matrix == a ? "SpMM of CSR" : "SpMM of COO");
        SHOW((cusparseSpMM_bufferSize(h, N, N, &one, matrix, b, &zero, c, f32, CUSPARSE_SPMM_ALG_DEFAULT,
                                      &bytes),
              bytes > 0));
    }
    section("SpMM");
    SHOW(cusparseSpMM(h, N, T, &one, a, b, &zero, c, f32, CUSPARSE_SPMM_ALG_DEFAULT, buffer));
    SHOW_WITH(out, 4,
              cusparseSpMM(h, N, T, &one, a, dense(2, 3, values()), &zero, c, f32, CUSPARSE_SPMM_ALG_DEFAULT,
                           buffer));
}

// A row of (1, -1) times a column of (1, 1) cancels.
void spgemm(cusparseHandle_t h) {
    section("SpGEMM");
    const auto a = csr(2, {0, 2}, {0, 1}), b = csr(1, {0, 1, 2}, {0, 0}), c = csr(1, {0, 0}, {});
    cusparseSpMatSetValues(b, uploaded<float>({1, 1}));
    cusparseSpGEMMDescr_t plan = nullptr;
    cusparseSpGEMM_createDescr(&plan);
    const auto any = CUSPARSE_SPGEMM_DEFAULT;
    size_t bytes = 0;
    SHOW(cusparseSpGEMM_workEstimation(h, T, T, &one, b, a, &zero, c, f32, any, plan, &bytes, nullptr));
    SHOW(cusparseSpGEMM_workEstimation(h, N, N, &one, a, a, &zero, c, f32, any, plan, &bytes, nullptr));
    SHOW(cusparseSpGEMM_workEstimation(h, N, N, &one, a, b, &zero, c, f32, any, plan, &bytes, nullptr));
    SHOW(cusparseSpGEMM_workEstimation(h, N, N, &one, a, b, &zero, c, f32, any, plan, &bytes, ample()));
    SHOW(cusparseSpGEMM_compute(h, N, N, &one, a, b, &zero, c, f32, any, plan, &bytes, nullptr));
    SHOW(cusparseSpGEMM_compute(h, N, N, &one, a, b, &zero, c, f32, any, plan, &bytes, ample()));
    SHOW(nnz_of(c));
    float* const product = values();
    cusparseCsrSetPointers(c, uploaded(Ints(2)), uploaded(Ints(1)), product);
    SHOW_WITH(product, 1, cusparseSpGEMM_copy(h, N, N, &one, a, b, &zero, c, f32, any, plan));
}

void conversions(cusparseHandle_t h) {
    section("conversions");
    int* out = uploaded(Ints(8, 77));
    SHOW(cusparseXcoo2csr(h, out, -1, 3, out, from_0));
    SHOW_WITH(out, 4, cusparseXcoo2csr(h, nullptr, 0, 3, out, from_0));
    SHOW_WITH(out, 4, cusparseXcoo2csr(h, uploaded(Ints{1, 3, 3}), 3, 3, out, from_1));
    SHOW_WITH(out, 3, cusparseXcsr2coo(h, uploaded(Ints{1, 1, 3, 4}), 3, 3, out, from_1));
    int* order = uploaded(Ints{10, 11, 12, 13});
    SHOW_WITH(order, 4,
              cusparseXcoosortByRow(h, 2, 3, 4, uploaded(Ints{1, 0, 1, 1}), uploaded(Ints{2, 1, 0, 2}), order,
                                    ample()));

    const auto any = CUSPARSE_DENSETOSPARSE_ALG_DEFAULT;
    cusparseSpMatDescr_t b = nullptr;
    cusparseCreateCsr(&b, 2, 2, 0, out, nullptr, nullptr, i32, i32, from_1, f32);
    SHOW(cusparseDenseToSparse_analysis(h, dense(2, 3, values()), b, any, ample()));
    const auto a = dense(2, 2, uploaded<float>({-0.0F, 1, 0, 2}));
    void* buffer = ample();
    SHOW_WITH(out, 3, cusparseDenseToSparse_analysis(h, a, b, any, buffer));
    SHOW(nnz_of(b));
    int* const columns = uploaded(Ints(4, 77));
    cusparseCsrSetPointers(b, out, columns, values());
    SHOW_WITH(columns, 4, cusparseDenseToSparse_convert(h, a, b, any, buffer));
}

}  // namespace

void topic::cusparse() {
    section("handle");
    cusparseHandle_t h = nullptr;
    SHOW(cusparseCreate(&h));
    SHOW(cusparseSetPointerMode(h, static_cast<cusparsePointerMode_t>(2)));
    products(h);
    spgemm(h);
    conversions(h);

    section("no buffer");
    SHOW(cusparseSpMV(h, N, &one, csr(2, {0, 1}, {1}), vector(2, values()), &zero, vector(1, values()), f32,
                      CUSPARSE_SPMV_ALG_DEFAULT, nullptr));
    SHOW(cudaDeviceSynchronize());
}
