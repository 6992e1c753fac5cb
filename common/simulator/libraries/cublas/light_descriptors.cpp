#include "simulator/libraries/cublas/light_descriptors.hpp"

#include <fmt/format.h>

namespace warpbook::simulator::libraries::cublas {
namespace {
namespace light_descriptors {

template <class T>
cublasStatus_t destroy(const char* name, const void* handle) {
    return enter(
        name, [&](LibraryCall& call) { call.destroy(T::kind, handle); }, runtime::Needs::nothing);
}

template <class T>
std::vector<std::uint8_t>& attribute_of(const LibraryCall& call, const void* handle, int attribute,
                                        std::size_t bytes) {
    auto& values = call.object<T>("descriptor", handle).values;
    if (std::is_same_v<T, LightPreference>) values[attribute].resize(bytes);
    if (!values.contains(attribute))
        call.cuda.unsupported(fmt::format("attribute {} of a cuBLASLt {}", attribute, T::kind.noun));
    call.require(values[attribute].size() == bytes,
                 fmt::format("This attribute has {} bytes, but sizeInBytes is {}. Its type is in cublasLt.h.",
                             values[attribute].size(), bytes));
    return values[attribute];
}

template <class T>
cublasStatus_t set(const char* name, const void* handle, int attribute, const void* value,
                   std::size_t bytes) {
    return enter(name, [&](LibraryCall& call) {
        call.in("value", static_cast<const char*>(value));
        std::memcpy(attribute_of<T>(call, handle, attribute, bytes).data(), value, bytes);
    });
}

template <class T>
cublasStatus_t get(const char* name, const void* handle, int attribute, void* value, std::size_t bytes,
                   std::size_t* written) {
    return enter(name, [&](LibraryCall& call) {
        call.out(static_cast<char*>(value));
        std::memcpy(value, attribute_of<T>(call, handle, attribute, bytes).data(), bytes);
        if (written) *written = bytes;
    });
}

}  // namespace light_descriptors
}  // namespace

WARPBOOK_ENTRY cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
    return enter(__func__, [&](LibraryCall& call) { call.create(handle, LightHandle{}); });
}

WARPBOOK_ENTRY cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* handle,
                                                       cublasComputeType_t compute_type,
                                                       cudaDataType_t scale_type) {
    return enter(__func__, [&](LibraryCall& call) {
        LightProduct product;
        product.define(CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, compute_type);
        product.define(CUBLASLT_MATMUL_DESC_SCALE_TYPE, scale_type);
        product.define(CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_HOST);
        product.define(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_N);
        product.define(CUBLASLT_MATMUL_DESC_TRANSB, CUBLAS_OP_N);
        product.define(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_DEFAULT);
        product.define<const void*>(CUBLASLT_MATMUL_DESC_BIAS_POINTER, nullptr);
        product.define<std::int64_t>(CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, 0);
        product.define(CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, -1);
        product.define(CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET, 0);
        call.create(handle, std::move(product));
    });
}

WARPBOOK_ENTRY cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* handle, cudaDataType type,
                                                         std::uint64_t rows, std::uint64_t columns,
                                                         std::int64_t leading) {
    return enter(__func__, [&](LibraryCall& call) {
        LightLayout layout;
        layout.define(CUBLASLT_MATRIX_LAYOUT_TYPE, type);
        layout.define(CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_COL);
        layout.define(CUBLASLT_MATRIX_LAYOUT_ROWS, rows);
        layout.define(CUBLASLT_MATRIX_LAYOUT_COLS, columns);
        layout.define(CUBLASLT_MATRIX_LAYOUT_LD, leading);
        layout.define(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 1);
        layout.define<std::int64_t>(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, 0);
        call.create(handle, std::move(layout));
    });
}

WARPBOOK_ENTRY cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* handle) {
    return enter(__func__, [&](LibraryCall& call) { call.create(handle, LightPreference{}); });
}

WARPBOOK_ENTRY const char* cublasLtGetStatusName(cublasStatus_t status) {
    return cublasGetStatusName(status);
}

WARPBOOK_ENTRY const char* cublasLtGetStatusString(cublasStatus_t status) {
    return cublasGetStatusString(status);
}

WARPBOOK_FORWARD(cublasLtDestroy, light_descriptors::destroy<LightHandle>);
WARPBOOK_FORWARD(cublasLtMatmulDescDestroy, light_descriptors::destroy<LightProduct>);
WARPBOOK_FORWARD(cublasLtMatmulDescSetAttribute, light_descriptors::set<LightProduct>);
WARPBOOK_FORWARD(cublasLtMatmulDescGetAttribute, light_descriptors::get<LightProduct>);
WARPBOOK_FORWARD(cublasLtMatrixLayoutDestroy, light_descriptors::destroy<LightLayout>);
WARPBOOK_FORWARD(cublasLtMatrixLayoutSetAttribute, light_descriptors::set<LightLayout>);
WARPBOOK_FORWARD(cublasLtMatrixLayoutGetAttribute, light_descriptors::get<LightLayout>);
WARPBOOK_FORWARD(cublasLtMatmulPreferenceDestroy, light_descriptors::destroy<LightPreference>);
WARPBOOK_FORWARD(cublasLtMatmulPreferenceSetAttribute, light_descriptors::set<LightPreference>);
WARPBOOK_FORWARD(cublasLtMatmulPreferenceGetAttribute, light_descriptors::get<LightPreference>);

}  // namespace warpbook::simulator::libraries::cublas
