// What cuSPARSE's descriptors hold. Their pointers may be null until a routine needs them.
#pragma once

#include "simulator/libraries/cusparse/cusparse.hpp"
#include "simulator/libraries/cusparse/storage.hpp"

namespace warpbook::simulator::libraries::cusparse {

struct SparseMatrix {
    static constexpr ObjectKind kind{"sparse matrix descriptor", "cusparseCreateCsr or its kin",
                                     "cusparseDestroySpMat"};

    cusparseFormat_t format;
    std::int64_t rows;
    std::int64_t columns;
    std::int64_t nnz;
    const void* outer;
    const void* inner;
    const void* values;
    cusparseIndexType_t index_type;
    cusparseIndexBase_t base;
    cudaDataType type;
    Block block{};
    bool analysed = false;  // By cusparseDenseToSparse_analysis.
};

struct DenseMatrix {
    static constexpr ObjectKind kind{"dense matrix descriptor", "cusparseCreateDnMat",
                                     "cusparseDestroyDnMat"};

    std::int64_t rows;
    std::int64_t columns;
    std::int64_t leading;
    const void* values;
    cudaDataType type;
    cusparseOrder_t order;
};

struct DenseVector {
    static constexpr ObjectKind kind{"dense vector descriptor", "cusparseCreateDnVec",
                                     "cusparseDestroyDnVec"};

    std::int64_t size;
    const void* values;
    cudaDataType type;
};

struct SparseVector {
    static constexpr ObjectKind kind{"sparse vector descriptor", "cusparseCreateSpVec",
                                     "cusparseDestroySpVec"};

    std::int64_t size;
    std::int64_t nnz;
    const void* indices;
    const void* values;
    cusparseIndexType_t index_type;
    cusparseIndexBase_t base;
    cudaDataType type;
};

// The older routines' descriptor.
struct Properties {
    static constexpr ObjectKind kind{"matrix descriptor", "cusparseCreateMatDescr",
                                     "cusparseDestroyMatDescr"};

    cusparseMatrixType_t type = CUSPARSE_MATRIX_TYPE_GENERAL;
    cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
};

// A dense matrix or vector as a routine works on it.
struct DenseView {
    Array array;
    std::int64_t rows;
    std::int64_t columns;
    bool row_major = false;

    // Its number in the order of the array's axes.
    std::int64_t place(std::int64_t row, std::int64_t column) const {
        return row_major ? row * columns + column : row + column * rows;
    }
    DenseView transposed() const { return {array, columns, rows, !row_major}; }
};

// These look a descriptor up. `name` is the parameter's.
Storage storage_of(const LibraryCall& call, const char* name, cusparseConstSpMatDescr_t descriptor);
DenseView view_of(const LibraryCall& call, const char* name, cusparseConstDnMatDescr_t descriptor);
DenseView view_of(const LibraryCall& call, const char* name, cusparseConstDnVecDescr_t descriptor);
int base_of(const LibraryCall& call, const char* name, cusparseMatDescr_t descriptor);

void require_same_type(const LibraryCall& call, std::string_view which, std::initializer_list<Number> types);

// For a result whose size an earlier step has worked out.
void require_room(const LibraryCall& call, const Storage& output, std::int64_t nnz);

// The descriptor's pointers must be aligned for their types.
void require_aligned(const LibraryCall& call, const void* pointer, cudaDataType type);
void require_aligned(const LibraryCall& call, const void* pointer, cusparseIndexType_t type);

template <class Descriptor>
cusparseStatus_t set_values(const char* name, const void* handle, void* values) {
    return enter(name, [&](LibraryCall& call) {
        auto& descriptor = call.object<Descriptor>("descriptor", handle);
        require_aligned(call, values, descriptor.type);
        descriptor.values = values;
    });
}

// For the functions that hand a descriptor's pointer back.
template <class Void>
void hand_back(const LibraryCall& call, Void** place, const void* pointer) {
    call.out(place) = const_cast<Void*>(pointer);
}

template <class Descriptor, class Void>
cusparseStatus_t get_values(const char* name, const void* handle, Void** values) {
    return enter(name, [&](LibraryCall& call) {
        hand_back(call, values, call.object<Descriptor>("descriptor", handle).values);
    });
}

}  // namespace warpbook::simulator::libraries::cusparse
