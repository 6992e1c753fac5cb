// Sorting the indices of COO, CSR and CSC. The values are not moved: the permutation says where they belong.
#include <algorithm>
#include <numeric>

#include "simulator/libraries/cusparse/descriptors.hpp"

namespace warpbook::simulator::libraries::cusparse {
namespace {

cusparseStatus_t size_for_sort(const char* name, cusparseHandle_t handle, int m, int n, int nnz, const int*,
                               const int*, size_t* bytes) {
    return enter(name, handle, [&](LibraryCall& call, const Handle&) {
        call.require_sizes({{"m", m}, {"n", n}, {"nnz", nnz}});
        call.out(bytes) = WorkBuffer::bytes_for(nnz);
    });
}

// Sorts by `major` and then by the contents of `minor`, and reorders all of `arrays` to match.
void reorder(Access& access, const Indices& major, const Array& minor, const std::vector<Array>& arrays) {
    const Indices within = access.read_indices(minor);
    Indices order(major.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::int64_t i) { return std::pair(major[i], within[i]); });
    for (const Array& array : arrays) {
        const Indices before = access.read_indices(array);
        Indices after(order.size());
        std::ranges::transform(order, after.begin(), [&](std::int64_t i) { return before[i]; });
        access.write(array, after);
    }
}

Array permutation_array(const int* permutation, int nnz) {
    Array array = packed("P", permutation, nnz);
    array.if_unwritten = {
        "uninitialized/permutation",
        "The sort reorders P along with the indices, so fill it with 0, 1, 2 and so on first."};
    return array;
}

cusparseStatus_t sort_triplets(const char* name, cusparseHandle_t handle, int m, int n, int nnz,
                               const Array& major, const Array& minor, int* permutation, void* buffer) {
    return enter(name, handle, [&](LibraryCall& call, const Handle& self) {
        call.require_sizes({{"m", m}, {"n", n}, {"nnz", nnz}});
        const WorkBuffer memory(call, "cusparseXcoosort_bufferSizeExt", buffer, WorkBuffer::bytes_for(nnz));
        call.submit(self, [=](Access& access) {
            memory.use(access);
            reorder(access, access.read_indices(major), minor,
                    {major, minor, permutation_array(permutation, nnz)});
        });
    });
}

template <Format format>
cusparseStatus_t sort_lines(const char* name, cusparseHandle_t handle, int m, int n, int nnz,
                            cusparseMatDescr_t properties, const int* offsets, int* indices, int* permutation,
                            void* buffer) {
    return enter(name, handle, [&](LibraryCall& call, const Handle& self) {
        call.require_sizes({{"m", m}, {"n", n}, {"nnz", nnz}});
        const Storage storage{"", format, m, n, nnz, base_of(call, "descrA", properties), offsets, indices};
        const bool by_rows = storage.format == Format::csr;
        const WorkBuffer memory(call,
                                by_rows ? "cusparseXcsrsort_bufferSizeExt" : "cusparseXcscsort_bufferSizeExt",
                                buffer, WorkBuffer::bytes_for(nnz));
        call.submit(self, [=](Access& access) {
            memory.use(access);
            Indices lines;
            for (const MatrixEntry& entry : read_pattern(access, storage))
                lines.push_back(by_rows ? entry.row : entry.column);
            reorder(access, lines, storage.inner_array(nnz),
                    {storage.inner_array(nnz), permutation_array(permutation, nnz)});
        });
    });
}

}  // namespace

WARPBOOK_ENTRY cusparseStatus_t cusparseCreateIdentityPermutation(cusparseHandle_t handle, int n,
                                                                  int* permutation) {
    return enter(__func__, handle, [&](LibraryCall& call, const Handle& self) {
        call.require_sizes({{"n", n}});
        call.submit(self, [array = packed("p", permutation, n)](Access& access) {
            access.require_present(array, Direction::store);
            Indices identity(array.elements());
            std::iota(identity.begin(), identity.end(), 0);
            access.write(array, identity);
        });
    });
}

WARPBOOK_ENTRY cusparseStatus_t cusparseXcoosortByRow(cusparseHandle_t handle, int m, int n, int nnz,
                                                      int* rows, int* columns, int* permutation,
                                                      void* buffer) {
    return sort_triplets(__func__, handle, m, n, nnz, packed("cooRows", rows, nnz),
                         packed("cooCols", columns, nnz), permutation, buffer);
}

WARPBOOK_ENTRY cusparseStatus_t cusparseXcoosortByColumn(cusparseHandle_t handle, int m, int n, int nnz,
                                                         int* rows, int* columns, int* permutation,
                                                         void* buffer) {
    return sort_triplets(__func__, handle, m, n, nnz, packed("cooCols", columns, nnz),
                         packed("cooRows", rows, nnz), permutation, buffer);
}

WARPBOOK_FORWARD(cusparseXcoosort_bufferSizeExt, size_for_sort);
WARPBOOK_FORWARD(cusparseXcsrsort_bufferSizeExt, size_for_sort);
WARPBOOK_FORWARD(cusparseXcscsort_bufferSizeExt, size_for_sort);
WARPBOOK_FORWARD(cusparseXcsrsort, sort_lines<Format::csr>);
WARPBOOK_FORWARD(cusparseXcscsort, sort_lines<Format::csc>);

}  // namespace warpbook::simulator::libraries::cusparse
