// Between COO, CSR and CSC.
#include "simulator/libraries/cusparse/descriptors.hpp"

namespace warpbook::simulator::libraries::cusparse {

WARPBOOK_ENTRY cusparseStatus_t cusparseXcoo2csr(cusparseHandle_t handle, const int* rows, int nnz, int m,
                                                 int* offsets, cusparseIndexBase_t index_base) {
    return enter(__func__, handle, [&](LibraryCall& call, const Handle& self) {
        call.require_sizes({{"nnz", nnz}, {"m", m}});
        const int base = base_of(call, index_base);
        call.submit(self, [=](Access& access) {
            const Storage triplets{.format = Format::coo, .base = base, .outer = rows};
            MatrixEntries entries;
            for (const std::int64_t row : read_bounded(access, triplets.outer_array(nnz), base, m, "row"))
                entries.push_back({row});
            require_sorted_by_row(access, triplets, entries);
            write_offsets(access, {.rows = m, .base = base, .outer = offsets}, entries);
        });
    });
}

WARPBOOK_ENTRY cusparseStatus_t cusparseXcsr2coo(cusparseHandle_t handle, const int* offsets, int nnz, int m,
                                                 int* rows, cusparseIndexBase_t index_base) {
    return enter(__func__, handle, [&](LibraryCall& call, const Handle& self) {
        call.require_sizes({{"nnz", nnz}, {"m", m}});
        const int base = base_of(call, index_base);
        call.submit(self, [=](Access& access) {
            const Indices starts =
                read_offsets(access, {.rows = m, .nnz = nnz, .base = base, .outer = offsets});
            const Array output = packed("row indices", rows, nnz);
            access.require_present(output, Direction::store);
            Indices indices;
            for (int row = 0; row < m; ++row) indices.resize(starts[row + 1], row + base);
            access.write(output, indices);
        });
    });
}

WARPBOOK_ENTRY cusparseStatus_t cusparseCsr2cscEx2_bufferSize(cusparseHandle_t handle, int m, int n, int nnz,
                                                              const void*, const int*, const int*, void*,
                                                              int*, int*, cudaDataType, cusparseAction_t,
                                                              cusparseIndexBase_t, cusparseCsr2CscAlg_t,
                                                              size_t* bytes) {
    return enter(__func__, handle, [&](LibraryCall& call, const Handle&) {
        call.require_sizes({{"m", m}, {"n", n}, {"nnz", nnz}});
        call.out(bytes) = WorkBuffer::bytes_for(nnz);
    });
}

WARPBOOK_ENTRY cusparseStatus_t cusparseCsr2cscEx2(cusparseHandle_t handle, int m, int n, int nnz,
                                                   const void* values, const int* offsets, const int* indices,
                                                   void* new_values, int* new_offsets, int* new_indices,
                                                   cudaDataType value_type, cusparseAction_t action,
                                                   cusparseIndexBase_t index_base, cusparseCsr2CscAlg_t,
                                                   void* buffer) {
    return enter(__func__, handle, [&](LibraryCall& call, const Handle& self) {
        call.require_sizes({{"m", m}, {"n", n}, {"nnz", nnz}});
        const int base = base_of(call, index_base);
        const Number type = number_of(call, value_type);
        const Storage from{"the CSR matrix", Format::csr, m, n, nnz, base, offsets, indices, {values, type}};
        const Storage to{"the CSC matrix", Format::csc,       m, n, nnz, base, new_offsets,
                         new_indices,      {new_values, type}};
        const WorkBuffer memory(call, "cusparseCsr2cscEx2_bufferSize", buffer, WorkBuffer::bytes_for(nnz));
        call.submit(
            self, [from, to, memory, with_values = action == CUSPARSE_ACTION_NUMERIC](Access& access) {
                memory.use(access);
                MatrixEntries entries = with_values ? read_entries(access, from) : read_pattern(access, from);
                sort_for(Format::csc, entries);
                write_offsets(access, to, entries);
                write_indices(access, to, entries);
                if (with_values) write_values(access, to, entries);
            });
    });
}

}  // namespace warpbook::simulator::libraries::cusparse
