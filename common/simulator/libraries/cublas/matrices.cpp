// Levels 2 and 3.
#include <fmt/format.h>

#include "simulator/libraries/cublas/cublas.hpp"
#include "simulator/libraries/cublas/precisions.hpp"

namespace warpbook::simulator::libraries::cublas {
namespace {

// A matrix as the arguments give it.
struct MatrixArgument {
    Pointer pointer;
    int leading;
    cublasOperation_t operation = CUBLAS_OP_N;
    std::int64_t stride = 0;
};

struct Size {
    const char* name;
    int value;
};

struct Operand {
    Array stored;
    bool flipped;

    Array matrix(std::int64_t number) const {
        Array one = stored;
        one.pointer = stored.pointer + number * stored.batch.stride;
        one.batch = {};
        return one;
    }

    // With its operation applied.
    Dense read(Access& access, std::int64_t number = 0) const {
        const Dense dense{stored.inner.count, stored.outer.count, access.read(matrix(number))};
        return flipped ? transposed(dense) : dense;
    }
};

bool is_flipped(const LibraryCall& call, const MatrixArgument& given) {
    call.require(is_among(given.operation, {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C}),
                 "An operation must be CUBLAS_OP_N, CUBLAS_OP_T or CUBLAS_OP_C.");
    return given.operation != CUBLAS_OP_N;
}

// `rows` and `columns` are those that it has after its operation.
Operand operand(const LibraryCall& call, const char* name, const char* leading, const MatrixArgument& given,
                Size rows, Size columns, int batches = 1) {
    const bool flipped = is_flipped(call, given);
    if (flipped) std::swap(rows, columns);
    call.require_at_least(
        leading, given.leading, std::max(1, rows.value),
        fmt::format("{}{} is stored as {} = {} rows and {} = {} columns. cuBLAS is column-major, so {} is "
                    "the distance from one column to the next, and cannot be less than the number of rows",
                    flipped ? "to be transposed, " : "", name, rows.name, rows.value, columns.name,
                    columns.value, leading),
        "api-misuse/library-leading-dimension");
    if (given.stride < 0) call.cuda.unsupported("a negative stride between matrices");
    return {batch_of(column_major(name, given.pointer, rows.value, columns.value, {leading, given.leading}),
                     batches, given.stride),
            flipped};
}

void require_increments(const LibraryCall& call, int incx, int incy, cublasStatus_t status) {
    call.require(
        incx != 0 && incy != 0, "api-misuse/library-increment",
        fmt::format("{} is 0. It is the distance from one element to the next: 1 for an ordinary array.",
                    incx == 0 ? "incx" : "incy"),
        status);
}

// c = alpha * a * b + beta * c
void submit_product(const LibraryCall& call, const Handle& handle, Pointer alpha, const Operand& a,
                    const Operand& b, Pointer beta, const Operand& c) {
    call.submit(handle, [a, b, c, alpha = call.scalar(handle, "alpha", alpha),
                         beta = call.scalar(handle, "beta", beta)](Access& access) {
        const double factor = access.read(alpha);
        if (factor != 0) {
            access.require_apart(c.stored, a.stored);
            access.require_apart(c.stored, b.stored);
        }
        access.require_present(c.stored, Direction::store);
        for (std::int64_t number = 0; number < c.stored.batch.count; ++number) {
            const Array output = c.matrix(number);
            if (number == 1) access.require_apart(output, c.matrix(0));
            Values sums(output.elements());
            if (factor != 0) {
                const Dense left = a.read(access, number);
                sums = access.multiply(left, b.read(access, number), a.stored.pointer.number).values;
            }
            access.update(output, factor, sums, access.read(beta));
        }
    });
}

cublasStatus_t gemv(const char* name, cublasHandle_t handle, cublasOperation_t trans, int m, int n,
                    Pointer alpha, Pointer a, int lda, Pointer x, int incx, Pointer beta, Pointer y,
                    int incy) {
    return enter(name, handle, [&](LibraryCall& call, const Handle& self) {
        // Unlike gemm's, these sizes are those of the matrix as it is stored.
        const bool flipped = is_flipped(call, {a, lda, trans});
        if (m == 0 || n == 0) return;
        // Its documentation forbids a negative size and an incx of 0, but the library lets both pass.
        call.require(m > 0 && n > 0, fmt::format("m is {} and n is {}, and neither can be negative.", m, n),
                     CUBLAS_STATUS_SUCCESS);
        const Array stored = operand(call, "A", "lda", {a, lda}, {"m", m}, {"n", n}).stored;
        require_increments(call, incx, incy, incx == 0 ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE);
        submit_product(call, self, alpha, {stored, flipped}, {strided("x", x, flipped ? m : n, incx), false},
                       beta, {strided("y", y, flipped ? n : m, incy), false});
    });
}

cublasStatus_t ger(const char* name, cublasHandle_t handle, int m, int n, Pointer alpha, Pointer x, int incx,
                   Pointer y, int incy, Pointer a, int lda) {
    return enter(name, handle, [&](LibraryCall& call, const Handle& self) {
        call.require_sizes({{"m", m}, {"n", n}});
        require_increments(call, incx, incy, CUBLAS_STATUS_INVALID_VALUE);
        const Array matrix = operand(call, "A", "lda", {a, lda}, {"m", m}, {"n", n}).stored;
        if (matrix.empty()) return;
        call.submit(self, [matrix, x = Operand{strided("x", x, m, incx), false},
                           y = Operand{strided("y", y, n, incy), true},
                           alpha = call.scalar(self, "alpha", alpha)](Access& access) {
            const double factor = access.read(alpha);
            if (factor == 0) return;
            const Dense column = x.read(access);
            const Dense row = y.read(access);
            Values sums = access.read(matrix);
            add_scaled(sums, factor, product(column, row).values);
            access.write(matrix, sums);
        });
    });
}

cublasStatus_t gemm(const char* name, cublasHandle_t handle, int m, int n, int k, Pointer alpha,
                    const MatrixArgument& a, const MatrixArgument& b, Pointer beta, const MatrixArgument& c,
                    int batches) {
    return enter(name, handle, [&](LibraryCall& call, const Handle& self) {
        call.require_sizes({{"m", m}, {"n", n}, {"k", k}, {"batchCount", batches}});
        const Operand left = operand(call, "A", "lda", a, {"m", m}, {"k", k}, batches);
        const Operand right = operand(call, "B", "ldb", b, {"k", k}, {"n", n}, batches);
        const Operand output = operand(call, "C", "ldc", c, {"m", m}, {"n", n}, batches);
        if (!output.stored.empty()) submit_product(call, self, alpha, left, right, beta, output);
    });
}

cublasStatus_t single_gemm(const char* name, cublasHandle_t handle, cublasOperation_t transa,
                           cublasOperation_t transb, int m, int n, int k, Pointer alpha, Pointer a, int lda,
                           Pointer b, int ldb, Pointer beta, Pointer c, int ldc) {
    return gemm(name, handle, m, n, k, alpha, {a, lda, transa}, {b, ldb, transb}, beta, {c, ldc}, 1);
}

cublasStatus_t batched_gemm(const char* name, cublasHandle_t handle, cublasOperation_t transa,
                            cublasOperation_t transb, int m, int n, int k, Pointer alpha, Pointer a, int lda,
                            long long stride_a, Pointer b, int ldb, long long stride_b, Pointer beta,
                            Pointer c, int ldc, long long stride_c, int batches) {
    return gemm(name, handle, m, n, k, alpha, {a, lda, transa, stride_a}, {b, ldb, transb, stride_b}, beta,
                {c, ldc, CUBLAS_OP_N, stride_c}, batches);
}

// A matrix whose type is an argument.
struct Untyped {
    const void* start;
    cudaDataType type;
    int leading;
    cublasOperation_t operation = CUBLAS_OP_N;
    std::int64_t stride = 0;

    MatrixArgument as(Number number) const { return {{start, number}, leading, operation, stride}; }
};

cublasStatus_t mixed_gemm(const char* name, cublasHandle_t handle, int m, int n, int k, const void* alpha,
                          const Untyped& a, const Untyped& b, const void* beta, const Untyped& c, int batches,
                          cublasComputeType_t compute_type) {
    const std::optional<Precision> found = precision_for(a.type, b.type, c.type, compute_type);
    if (!found) {
        return enter(name, handle, [&](LibraryCall& call, const Handle&) {
            refuse_precision(call, a.type, b.type, c.type);
        });
    }
    return gemm(name, handle, m, n, k, {alpha, found->scalars}, a.as(found->inputs), b.as(found->inputs),
                {beta, found->scalars}, c.as(found->output), batches);
}

cublasStatus_t geam(const char* name, cublasHandle_t handle, cublasOperation_t transa,
                    cublasOperation_t transb, int m, int n, Pointer alpha, Pointer a, int lda, Pointer beta,
                    Pointer b, int ldb, Pointer c, int ldc) {
    return enter(name, handle, [&](LibraryCall& call, const Handle& self) {
        call.require_sizes({{"m", m}, {"n", n}});
        const std::array terms{operand(call, "A", "lda", {a, lda, transa}, {"m", m}, {"n", n}),
                               operand(call, "B", "ldb", {b, ldb, transb}, {"m", m}, {"n", n})};
        const Array output = operand(call, "C", "ldc", {c, ldc}, {"m", m}, {"n", n}).stored;
        if (output.empty()) return;
        for (const Operand& term : terms) {
            call.require(
                term.stored.pointer.start != c.start || (!term.flipped && term.stored.outer.stride == ldc),
                "api-misuse/library-output-overlaps-input",
                fmt::format("C is the same memory as {0}. That works only if {0} is not transposed "
                            "and has C's leading dimension: a transpose needs a second buffer.",
                            term.stored.name));
        }
        const std::array factors{call.scalar(self, "alpha", alpha), call.scalar(self, "beta", beta)};
        call.submit(self, [terms, factors, output](Access& access) {
            access.require_present(output, Direction::store);
            Values sums(output.elements());
            for (std::size_t i = 0; i < terms.size(); ++i) {
                if (const double factor = access.read(factors[i]); factor != 0)
                    add_scaled(sums, factor, terms[i].read(access).values);
            }
            access.write(output, sums);
        });
    });
}

}  // namespace

WARPBOOK_ENTRY cublasStatus_t cublasHgemm(cublasHandle_t handle, cublasOperation_t transa,
                                          cublasOperation_t transb, int m, int n, int k, const __half* alpha,
                                          const __half* a, int lda, const __half* b, int ldb,
                                          const __half* beta, __half* c, int ldc) {
    return mixed_gemm(__func__, handle, m, n, k, alpha, {a, CUDA_R_16F, lda, transa},
                      {b, CUDA_R_16F, ldb, transb}, beta, {c, CUDA_R_16F, ldc}, 1, CUBLAS_COMPUTE_16F);
}

WARPBOOK_ENTRY cublasStatus_t cublasHgemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa,
                                                        cublasOperation_t transb, int m, int n, int k,
                                                        const __half* alpha, const __half* a, int lda,
                                                        long long stride_a, const __half* b, int ldb,
                                                        long long stride_b, const __half* beta, __half* c,
                                                        int ldc, long long stride_c, int batches) {
    return mixed_gemm(__func__, handle, m, n, k, alpha, {a, CUDA_R_16F, lda, transa, stride_a},
                      {b, CUDA_R_16F, ldb, transb, stride_b}, beta,
                      {c, CUDA_R_16F, ldc, CUBLAS_OP_N, stride_c}, batches, CUBLAS_COMPUTE_16F);
}

WARPBOOK_ENTRY cublasStatus_t cublasSgemmEx(cublasHandle_t handle, cublasOperation_t transa,
                                            cublasOperation_t transb, int m, int n, int k, const float* alpha,
                                            const void* a, cudaDataType a_type, int lda, const void* b,
                                            cudaDataType b_type, int ldb, const float* beta, void* c,
                                            cudaDataType c_type, int ldc) {
    return mixed_gemm(__func__, handle, m, n, k, alpha, {a, a_type, lda, transa}, {b, b_type, ldb, transb},
                      beta, {c, c_type, ldc}, 1, CUBLAS_COMPUTE_32F);
}

WARPBOOK_ENTRY cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,
                                           cublasOperation_t transb, int m, int n, int k, const void* alpha,
                                           const void* a, cudaDataType a_type, int lda, const void* b,
                                           cudaDataType b_type, int ldb, const void* beta, void* c,
                                           cudaDataType c_type, int ldc, cublasComputeType_t compute_type,
                                           cublasGemmAlgo_t) {
    return mixed_gemm(__func__, handle, m, n, k, alpha, {a, a_type, lda, transa}, {b, b_type, ldb, transb},
                      beta, {c, c_type, ldc}, 1, compute_type);
}

WARPBOOK_ENTRY cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,
    const void* alpha, const void* a, cudaDataType a_type, int lda, long long stride_a, const void* b,
    cudaDataType b_type, int ldb, long long stride_b, const void* beta, void* c, cudaDataType c_type, int ldc,
    long long stride_c, int batches, cublasComputeType_t compute_type, cublasGemmAlgo_t) {
    return mixed_gemm(__func__, handle, m, n, k, alpha, {a, a_type, lda, transa, stride_a},
                      {b, b_type, ldb, transb, stride_b}, beta, {c, c_type, ldc, CUBLAS_OP_N, stride_c},
                      batches, compute_type);
}

WARPBOOK_FORWARD(cublasSgemv, gemv);
WARPBOOK_FORWARD(cublasDgemv, gemv);
WARPBOOK_FORWARD(cublasSger, ger);
WARPBOOK_FORWARD(cublasDger, ger);
WARPBOOK_FORWARD(cublasSgemm, single_gemm);
WARPBOOK_FORWARD(cublasDgemm, single_gemm);
WARPBOOK_FORWARD(cublasSgemmStridedBatched, batched_gemm);
WARPBOOK_FORWARD(cublasDgemmStridedBatched, batched_gemm);
WARPBOOK_FORWARD(cublasSgeam, geam);
WARPBOOK_FORWARD(cublasDgeam, geam);

}  // namespace warpbook::simulator::libraries::cublas
