// Sparse vectors, which also serve to apply the permutation that a sort gives.
#include <fmt/format.h>

#include "simulator/libraries/cusparse/descriptors.hpp"

namespace warpbook::simulator::libraries::cusparse {
namespace {

template <class Descriptor>
cusparseStatus_t create_sparse_vector(const char* name, Descriptor* descriptor, int64_t size, int64_t nnz,
                                      const void* indices, const void* values, cusparseIndexType_t index_type,
                                      cusparseIndexBase_t base, cudaDataType type) {
    return enter(name, [&](LibraryCall& call) {
        call.require_sizes({{"nnz", nnz}});
        call.require_at_least("size", size, nnz, "that is nnz");
        base_of(call, base);
        require_aligned(call, indices, index_type);
        require_aligned(call, values, type);
        call.create(descriptor, SparseVector{size, nnz, indices, values, index_type, base, type});
    });
}

// A sparse vector x, and a dense one y of the same size.
struct Selection {
    Selection(const LibraryCall& call, const SparseVector& x, const DenseView& y)
        : indices(packed("indices of vecX", {x.indices, number_of(call, x.index_type)}, x.nnz)),
          values(packed("values of vecX", {x.values, number_of(call, x.type)}, x.nnz)),
          dense(y.array),
          base(x.base) {
        call.require(
            x.size == y.rows, "api-misuse/library-sizes-differ",
            fmt::format("vecX has size {} and vecY has size {}, but they must be equal.", x.size, y.rows));
        require_same_type(call, "vecX and vecY", {values.pointer.number, dense.pointer.number});
    }

    // Calls visit(an element of x's values, the element of y that it stands for).
    template <class Visit>
    void for_each(Access& access, Direction dense_direction, Visit visit) const {
        const Indices places = read_bounded(access, indices, base, dense.elements(), "element");
        access.require_present(dense, dense_direction);
        access.require_present(values,
                               dense_direction == Direction::load ? Direction::store : Direction::load);
        access.require_apart(dense_direction == Direction::load ? values : dense,
                             dense_direction == Direction::load ? dense : values);
        for (std::int64_t i = 0; i < std::ssize(places); ++i)
            visit(element_of(values, i), element_of(dense, places[i]));
    }

    static Array element_of(const Array& array, std::int64_t index) {
        return {.name = array.name, .pointer = array.pointer + index};
    }

    Array indices;
    Array values;
    Array dense;
    int base;
};

}  // namespace

WARPBOOK_ENTRY cusparseStatus_t cusparseGather(cusparseHandle_t handle, cusparseConstDnVecDescr_t y,
                                               cusparseSpVecDescr_t x) {
    return enter(__func__, handle, [&](LibraryCall& call, const Handle& self) {
        const Selection selection(call, call.object<SparseVector>("vecX", x), view_of(call, "vecY", y));
        call.submit(self, [selection](Access& access) {
            selection.for_each(access, Direction::load,
                               [&](const Array& sparse, const Array& dense) { access.copy(dense, sparse); });
        });
    });
}

WARPBOOK_ENTRY cusparseStatus_t cusparseScatter(cusparseHandle_t handle, cusparseConstSpVecDescr_t x,
                                                cusparseDnVecDescr_t y) {
    return enter(__func__, handle, [&](LibraryCall& call, const Handle& self) {
        const Selection selection(call, call.object<SparseVector>("vecX", x), view_of(call, "vecY", y));
        call.submit(self, [selection](Access& access) {
            selection.for_each(access, Direction::store,
                               [&](const Array& sparse, const Array& dense) { access.copy(sparse, dense); });
        });
    });
}

WARPBOOK_FORWARD(cusparseCreateSpVec, create_sparse_vector);
WARPBOOK_FORWARD(cusparseCreateConstSpVec, create_sparse_vector);
WARPBOOK_FORWARD(cusparseSpVecGetValues, get_values<SparseVector>);
WARPBOOK_FORWARD(cusparseConstSpVecGetValues, get_values<SparseVector>);
WARPBOOK_FORWARD(cusparseSpVecSetValues, set_values<SparseVector>);
WARPBOOK_FORWARD(cusparseDestroySpVec, destroy<SparseVector>);

}  // namespace warpbook::simulator::libraries::cusparse
