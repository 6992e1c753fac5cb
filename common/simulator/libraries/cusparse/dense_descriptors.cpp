// Descriptors of dense vectors and matrices.
#include <fmt/format.h>

#include "simulator/libraries/cusparse/descriptors.hpp"

namespace warpbook::simulator::libraries::cusparse {
namespace {

template <class Descriptor>
cusparseStatus_t create_vector(const char* name, Descriptor* descriptor, int64_t size, const void* values,
                               cudaDataType type) {
    return enter(name, [&](LibraryCall& call) {
        call.require_sizes({{"size", size}});
        require_aligned(call, values, type);
        call.create(descriptor, DenseVector{size, values, type});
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
cusparseStatus_t create_dense(const char* name, Descriptor* descriptor, int64_t rows, int64_t columns,
                              int64_t leading, const void* values, cudaDataType type, cusparseOrder_t order) {
    return enter(name, [&](LibraryCall& call) {
        call.require_sizes({{"rows", rows}, {"cols", columns}});
        call.require(is_among(order, {CUSPARSE_ORDER_COL, CUSPARSE_ORDER_ROW}),
                     "order must be CUSPARSE_ORDER_COL or CUSPARSE_ORDER_ROW.");
        const bool by_rows = order == CUSPARSE_ORDER_ROW;
        call.require_at_least(
            "ld", leading, by_rows ? columns : rows,
            fmt::format("the matrix is {} × {}, and with CUSPARSE_ORDER_{} ld is the distance from one {} to "
                        "the next",
                        rows, columns, by_rows ? "ROW" : "COL", by_rows ? "row" : "column"),
            "api-misuse/library-leading-dimension");
        require_aligned(call, values, type);
        call.create(descriptor, DenseMatrix{rows, columns, leading, values, type, order});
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

WARPBOOK_FORWARD(cusparseCreateDnVec, create_vector);
WARPBOOK_FORWARD(cusparseCreateConstDnVec, create_vector);
WARPBOOK_FORWARD(cusparseDnVecGet, get_vector);
WARPBOOK_FORWARD(cusparseConstDnVecGet, get_vector);
WARPBOOK_FORWARD(cusparseDnVecGetValues, get_values<DenseVector>);
WARPBOOK_FORWARD(cusparseConstDnVecGetValues, get_values<DenseVector>);
WARPBOOK_FORWARD(cusparseDnVecSetValues, set_values<DenseVector>);
WARPBOOK_FORWARD(cusparseDestroyDnVec, destroy<DenseVector>);
WARPBOOK_FORWARD(cusparseCreateDnMat, create_dense);
WARPBOOK_FORWARD(cusparseCreateConstDnMat, create_dense);
WARPBOOK_FORWARD(cusparseDnMatGet, get_dense);
WARPBOOK_FORWARD(cusparseConstDnMatGet, get_dense);
WARPBOOK_FORWARD(cusparseDnMatGetValues, get_values<DenseMatrix>);
WARPBOOK_FORWARD(cusparseConstDnMatGetValues, get_values<DenseMatrix>);
WARPBOOK_FORWARD(cusparseDnMatSetValues, set_values<DenseMatrix>);
WARPBOOK_FORWARD(cusparseDestroyDnMat, destroy<DenseMatrix>);

}  // namespace warpbook::simulator::libraries::cusparse
