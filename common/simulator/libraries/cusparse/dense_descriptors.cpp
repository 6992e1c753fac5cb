// Descriptors of dense vectors and matrices.
#include <fmt/format.h>

#include "simulator/libraries/cusparse/descriptors.hpp"

namespace warpbook::simulator::libraries::cusparse {
namespace {

template <class Descriptor>
cusparseStatus_t create_vector(const char* name, Descriptor* descriptor, const DenseVector& vector) {
    return enter(name, [&](LibraryCall& call) {
        call.require_sizes({{"size", vector.size}});
        require_aligned(call, vector.values, vector.type);
        call.create(descriptor, vector);
    });
}

template <class Void>
cusparseStatus_t get_vector(const char* name, cusparseConstDnVecDescr_t descriptor, int64_t* size,
                            Void** values, cudaDataType* type) {
    return enter(name, [&](LibraryCall& call) {
        const auto& vector = call.object<DenseVector>("descriptor", descriptor);
        call.out(size) = vector.size;
        hand_back(call, values, vector.values);
        call.out(type) = vector.type;
    });
}

template <class Descriptor>
cusparseStatus_t create_dense(const char* name, Descriptor* descriptor, const DenseMatrix& matrix) {
    return enter(name, [&](LibraryCall& call) {
        call.require_sizes({{"rows", matrix.rows}, {"cols", matrix.columns}});
        call.require(is_among(matrix.order, {CUSPARSE_ORDER_COL, CUSPARSE_ORDER_ROW}),
                     "order must be CUSPARSE_ORDER_COL or CUSPARSE_ORDER_ROW.");
        const bool by_rows = matrix.order == CUSPARSE_ORDER_ROW;
        call.require_at_least(
            "ld", matrix.leading, by_rows ? matrix.columns : matrix.rows,
            fmt::format("the matrix is {} × {}, and with CUSPARSE_ORDER_{} ld is the distance from one {} to "
                        "the next",
                        matrix.rows, matrix.columns, by_rows ? "ROW" : "COL", by_rows ? "row" : "column"),
            "api-misuse/library-leading-dimension");
        require_aligned(call, matrix.values, matrix.type);
        call.create(descriptor, matrix);
    });
}

template <class Void>
cusparseStatus_t get_dense(const char* name, cusparseConstDnMatDescr_t descriptor, int64_t* rows,
                           int64_t* columns, int64_t* leading, Void** values, cudaDataType* type,
                           cusparseOrder_t* order) {
    return enter(name, [&](LibraryCall& call) {
        const auto& matrix = call.object<DenseMatrix>("descriptor", descriptor);
        call.out(rows) = matrix.rows;
        call.out(columns) = matrix.columns;
        call.out(leading) = matrix.leading;
        hand_back(call, values, matrix.values);
        call.out(type) = matrix.type;
        call.out(order) = matrix.order;
    });
}

}  // namespace

DenseView view_of(const LibraryCall& call, const char* name, cusparseConstDnMatDescr_t descriptor) {
    const auto& matrix = call.object<DenseMatrix>(name, descriptor);
    const bool by_rows = matrix.order == CUSPARSE_ORDER_ROW;
    const Pointer values{matrix.values, number_of(call, matrix.type)};
    return {(by_rows ? row_major : column_major)(name, values, matrix.rows, matrix.columns,
                                                 {"ld", matrix.leading}),
            matrix.rows, matrix.columns, by_rows};
}

DenseView view_of(const LibraryCall& call, const char* name, cusparseConstDnVecDescr_t descriptor) {
    const auto& vector = call.object<DenseVector>(name, descriptor);
    return {packed(name, {vector.values, number_of(call, vector.type)}, vector.size), vector.size, 1};
}

WARPBOOK_ENTRY cusparseStatus_t cusparseCreateDnVec(cusparseDnVecDescr_t* vector, int64_t size, void* values,
                                                    cudaDataType type) {
    return create_vector(__func__, vector, DenseVector{size, values, type});
}

WARPBOOK_ENTRY cusparseStatus_t cusparseCreateConstDnVec(cusparseConstDnVecDescr_t* vector, int64_t size,
                                                         const void* values, cudaDataType type) {
    return create_vector(__func__, vector, DenseVector{size, values, type});
}

WARPBOOK_ENTRY cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t vector) {
    return destroy(__func__, DenseVector::kind, vector);
}

WARPBOOK_ENTRY cusparseStatus_t cusparseDnVecGet(cusparseDnVecDescr_t vector, int64_t* size, void** values,
                                                 cudaDataType* type) {
    return get_vector(__func__, vector, size, values, type);
}

WARPBOOK_ENTRY cusparseStatus_t cusparseConstDnVecGet(cusparseConstDnVecDescr_t vector, int64_t* size,
                                                      const void** values, cudaDataType* type) {
    return get_vector(__func__, vector, size, values, type);
}

WARPBOOK_ENTRY cusparseStatus_t cusparseDnVecGetValues(cusparseDnVecDescr_t vector, void** values) {
    return enter(__func__, [&](LibraryCall& call) {
        hand_back(call, values, call.object<DenseVector>("descriptor", vector).values);
    });
}

WARPBOOK_ENTRY cusparseStatus_t cusparseConstDnVecGetValues(cusparseConstDnVecDescr_t vector,
                                                            const void** values) {
    return enter(__func__, [&](LibraryCall& call) {
        hand_back(call, values, call.object<DenseVector>("descriptor", vector).values);
    });
}

WARPBOOK_ENTRY cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t vector, void* values) {
    return set_values<DenseVector>(__func__, vector, values);
}

WARPBOOK_ENTRY cusparseStatus_t cusparseCreateDnMat(cusparseDnMatDescr_t* matrix, int64_t rows,
                                                    int64_t columns, int64_t ld, void* values,
                                                    cudaDataType type, cusparseOrder_t order) {
    return create_dense(__func__, matrix, {rows, columns, ld, values, type, order});
}

WARPBOOK_ENTRY cusparseStatus_t cusparseCreateConstDnMat(cusparseConstDnMatDescr_t* matrix, int64_t rows,
                                                         int64_t columns, int64_t ld, const void* values,
                                                         cudaDataType type, cusparseOrder_t order) {
    return create_dense(__func__, matrix, {rows, columns, ld, values, type, order});
}

WARPBOOK_ENTRY cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t matrix) {
    return destroy(__func__, DenseMatrix::kind, matrix);
}

WARPBOOK_ENTRY cusparseStatus_t cusparseDnMatGet(cusparseDnMatDescr_t matrix, int64_t* rows, int64_t* columns,
                                                 int64_t* ld, void** values, cudaDataType* type,
                                                 cusparseOrder_t* order) {
    return get_dense(__func__, matrix, rows, columns, ld, values, type, order);
}

WARPBOOK_ENTRY cusparseStatus_t cusparseConstDnMatGet(cusparseConstDnMatDescr_t matrix, int64_t* rows,
                                                      int64_t* columns, int64_t* ld, const void** values,
                                                      cudaDataType* type, cusparseOrder_t* order) {
    return get_dense(__func__, matrix, rows, columns, ld, values, type, order);
}

WARPBOOK_ENTRY cusparseStatus_t cusparseDnMatGetValues(cusparseDnMatDescr_t matrix, void** values) {
    return enter(__func__, [&](LibraryCall& call) {
        hand_back(call, values, call.object<DenseMatrix>("descriptor", matrix).values);
    });
}

WARPBOOK_ENTRY cusparseStatus_t cusparseConstDnMatGetValues(cusparseConstDnMatDescr_t matrix,
                                                            const void** values) {
    return enter(__func__, [&](LibraryCall& call) {
        hand_back(call, values, call.object<DenseMatrix>("descriptor", matrix).values);
    });
}

WARPBOOK_ENTRY cusparseStatus_t cusparseDnMatSetValues(cusparseDnMatDescr_t matrix, void* values) {
    return set_values<DenseMatrix>(__func__, matrix, values);
}

}  // namespace warpbook::simulator::libraries::cusparse
