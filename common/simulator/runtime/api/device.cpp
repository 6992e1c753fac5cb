// Choosing, configuring, waiting for and resetting a device.
#include "simulator/runtime/streams/capture.hpp"
#include "simulator/runtime/streams/scheduling.hpp"

namespace warpbook::simulator::runtime {
namespace {

cudaError_t ask(const char* name, const std::function<void(Call&)>& body) {
    return enter(name, body, Needs::nothing);
}

}  // namespace

WARPBOOK_ENTRY cudaError_t cudaGetDeviceCount(int* count) {
    return ask(__func__, [&](Call& call) { call.out(count) = machine::device_count; });
}

WARPBOOK_ENTRY cudaError_t cudaGetDevice(int* device) {
    return ask(__func__, [&](Call& call) { call.out(device) = call.device; });
}

WARPBOOK_ENTRY cudaError_t cudaSetDevice(int device) {
    return ask(__func__, [&](Call& call) {
        call.require_device(device);
        this_thread().device = device;
        this_thread().has_used_runtime = true;
    });
}

WARPBOOK_ENTRY cudaError_t cudaInitDevice(int device, unsigned, unsigned) {
    return ask(__func__, [&](Call& call) { call.require_device(device); });
}

WARPBOOK_ENTRY cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) {
    return ask(__func__, [&](Call& call) { call.out(device) = 0; });
}

WARPBOOK_ENTRY cudaError_t cudaRuntimeGetVersion(int* version) {
    return ask(__func__, [&](Call& call) { call.out(version) = CUDART_VERSION; });
}

WARPBOOK_ENTRY cudaError_t cudaDriverGetVersion(int* version) {
    return ask(__func__, [&](Call& call) { call.out(version) = CUDART_VERSION; });
}

WARPBOOK_ENTRY cudaError_t cudaDeviceSynchronize() {
    return enter(__func__, [](Call& call) {
        forbid_in_any_capture(call);
        Runtime& runtime = call.runtime;
        runtime.host_detectors.stream_order.remember({.kind = wording::SyncCall::Kind::device_wait,
                                                      .call = call.name,
                                                      .at = call.stack,
                                                      .stream = &runtime.streams.legacy(call.device).name});
        host_wait(call, runtime.streams.everything_on(call.device));
    });
}

WARPBOOK_ENTRY cudaError_t cudaDeviceReset() {
    return ask(__func__, [](Call& call) { call.runtime.reset_device(call); });
}

WARPBOOK_ENTRY cudaError_t cudaSetDeviceFlags(unsigned flags) {
    return enter(__func__, [&](Call& call) {
        call.require((flags & ~cudaDeviceMask) == 0 && std::popcount(flags & cudaDeviceScheduleMask) <= 1,
                     "was given flags that it does not know, or that do not go together");
        call.device_settings().flags = flags | cudaDeviceMapHost;
    });
}

WARPBOOK_ENTRY cudaError_t cudaGetDeviceFlags(unsigned* flags) {
    return enter(__func__, [&](Call& call) { call.out(flags) = call.device_settings().flags; });
}

WARPBOOK_ENTRY cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
    return enter(__func__, [&](Call& call) {
        call.require(limit != cudaLimitStackSize || value <= machine::limits::local_bytes_per_thread,
                     "asks for a larger stack than a thread can have");
        call.require(limit != cudaLimitPersistingL2CacheSize || value <= machine::limits::persisting_l2_bytes,
                     "asks for more of the L2 cache than persistingL2CacheMaxSize");
        call.device_settings().limits[limit] = value;
        call.runtime.repeats.forget_results();
    });
}

WARPBOOK_ENTRY cudaError_t cudaDeviceGetLimit(std::size_t* value, cudaLimit limit) {
    return enter(__func__, [&](Call& call) { call.out(value) = call.device_settings().limits[limit]; });
}

WARPBOOK_ENTRY cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
    return enter(__func__, [&](Call& call) { call.device_settings().cache = preference; });
}

WARPBOOK_ENTRY cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
    return enter(__func__, [&](Call& call) { call.out(preference) = call.device_settings().cache; });
}

// Banks have been four bytes wide, whatever is asked for, since Maxwell.
WARPBOOK_ENTRY cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) {
    return cudaSuccess;
}

WARPBOOK_ENTRY cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* configuration) {
    return enter(__func__, [&](Call& call) { call.out(configuration) = cudaSharedMemBankSizeFourByte; });
}

WARPBOOK_ENTRY cudaError_t cudaProfilerStart() {
    return cudaSuccess;
}

WARPBOOK_ENTRY cudaError_t cudaProfilerStop() {
    return cudaSuccess;
}

#if CUDART_VERSION < 13000
WARPBOOK_ENTRY cudaError_t cudaThreadSynchronize() {
    return cudaDeviceSynchronize();
}

WARPBOOK_ENTRY cudaError_t cudaThreadExit() {
    return cudaDeviceReset();
}
#endif

}  // namespace warpbook::simulator::runtime
