// Calls that only tune a GPU's caches or its scheduler. They are checked and remembered, and change nothing.
#include "simulator/runtime/call.hpp"

namespace warpbook::simulator::runtime {
namespace {

void check_stream_attribute(const Call& call, cudaStreamAttrID attribute) {
    constexpr std::array known{cudaLaunchAttributeAccessPolicyWindow,
                               cudaLaunchAttributeSynchronizationPolicy, cudaLaunchAttributePriority,
                               cudaLaunchAttributeMemSyncDomainMap, cudaLaunchAttributeMemSyncDomain};
    call.require(std::ranges::count(known, attribute) > 0,
                 "was given an attribute that a stream does not have");
}

void check_window(const Call& call, const cudaAccessPolicyWindow& window) {
    call.require(window.hitRatio >= 0 && window.hitRatio <= 1, "needs a hitRatio from 0 to 1");
    call.require(window.num_bytes <= machine::limits::access_window_bytes,
                 "was given a window that is larger than accessPolicyMaxWindowSize");
    call.require(window.missProp != cudaAccessPropertyPersisting,
                 "cannot make misses persist: that is for hitProp");
}

}  // namespace

WARPBOOK_ENTRY cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                                  const cudaStreamAttrValue* value) {
    return enter(__func__, [&](Call& call) {
        check_stream_attribute(call, attribute);
        call.require(value != nullptr, "was given no value");
        if (attribute == cudaLaunchAttributeAccessPolicyWindow) check_window(call, value->accessPolicyWindow);
        call.stream(stream).hints[attribute] = *value;
    });
}

WARPBOOK_ENTRY cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                                  cudaStreamAttrValue* value) {
    return enter(__func__, [&](Call& call) {
        check_stream_attribute(call, attribute);
        call.out(value) = call.stream(stream).hints[attribute];
    });
}

WARPBOOK_ENTRY cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
    return enter(__func__, [&](Call& call) { call.stream(to).hints = call.stream(from).hints; });
}

WARPBOOK_ENTRY cudaError_t cudaCtxResetPersistingL2Cache() {
    return enter(__func__, [](Call&) {});
}

WARPBOOK_ENTRY cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig) {
    return enter(__func__, [&](Call& call) { call.kernel(kernel); });
}

WARPBOOK_ENTRY cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t, cudaKernelNodeAttrID attribute,
                                                           const cudaKernelNodeAttrValue* value) {
    return enter(__func__, [&](Call& call) {
        call.require(value != nullptr, "was given no value");
        if (attribute == cudaLaunchAttributeAccessPolicyWindow)
            return check_window(call, value->accessPolicyWindow);
        if (attribute != cudaLaunchAttributePriority) call.unsupported("this attribute of a kernel node");
    });
}

}  // namespace warpbook::simulator::runtime
