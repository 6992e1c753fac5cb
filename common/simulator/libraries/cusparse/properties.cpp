// The older routines' descriptor.
#include "simulator/libraries/cusparse/descriptors.hpp"

namespace warpbook::simulator::libraries::cusparse {
namespace {

Properties properties_of(const char* name, cusparseMatDescr_t descriptor) {
    Properties properties;
    enter(name, [&](LibraryCall& call) { properties = call.object<Properties>("descriptor", descriptor); });
    return properties;
}

}  // namespace

int base_of(const LibraryCall& call, const char* name, cusparseMatDescr_t descriptor) {
    const auto& properties = call.object<Properties>(name, descriptor);
    call.require(properties.type == CUSPARSE_MATRIX_TYPE_GENERAL,
                 "The matrix type must be CUSPARSE_MATRIX_TYPE_GENERAL.",
                 CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED);
    return properties.base;
}

WARPBOOK_ENTRY cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t* descriptor) {
    return enter(__func__, [&](LibraryCall& call) { call.create(descriptor, Properties{}); });
}

WARPBOOK_ENTRY cusparseStatus_t cusparseSetMatType(cusparseMatDescr_t descriptor, cusparseMatrixType_t type) {
    return enter(__func__,
                 [&](LibraryCall& call) { call.object<Properties>("descriptor", descriptor).type = type; });
}

WARPBOOK_ENTRY cusparseStatus_t cusparseSetMatIndexBase(cusparseMatDescr_t descriptor,
                                                        cusparseIndexBase_t base) {
    return enter(__func__, [&](LibraryCall& call) {
        base_of(call, base);
        call.object<Properties>("descriptor", descriptor).base = base;
    });
}

WARPBOOK_ENTRY cusparseMatrixType_t cusparseGetMatType(cusparseMatDescr_t descriptor) {
    return properties_of(__func__, descriptor).type;
}

WARPBOOK_ENTRY cusparseIndexBase_t cusparseGetMatIndexBase(cusparseMatDescr_t descriptor) {
    return properties_of(__func__, descriptor).base;
}

WARPBOOK_FORWARD(cusparseDestroyMatDescr, destroy<Properties>);

}  // namespace warpbook::simulator::libraries::cusparse
