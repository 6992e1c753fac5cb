// Choosing and querying the device, its limits and flags, and the names of errors.
#include <cuda_profiler_api.h>

#include <cstring>

#include "../show.hpp"
#include "../topics.hpp"

namespace {

__device__ int variable = 3;

int attribute(cudaDeviceAttr which) {
    int value = -1;
    cudaDeviceGetAttribute(&value, which, 0);
    return value;
}

size_t limit(cudaLimit which) {
    size_t value = 0;
    cudaDeviceGetLimit(&value, which);
    return value;
}

void choosing() {
    section("choosing");
    int count = 0, device = -1, value = -1;
    cudaDeviceProp properties{};
    SHOW(cudaGetDeviceCount(&count));
    SHOW(cudaGetDeviceCount(nullptr));
    SHOW(cudaSetDevice(0));
    SHOW(cudaSetDevice(-1));
    SHOW(cudaSetDevice(count));
    SHOW(cudaGetDevice(&device));
    SHOW(device);
    SHOW(cudaGetDevice(nullptr));
    SHOW(cudaGetDeviceProperties(&properties, count));
    SHOW(cudaGetDeviceProperties(nullptr, 0));
    SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, count));
    SHOW(cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(0), 0));
    SHOW(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
    SHOW(cudaDeviceCanAccessPeer(&value, 0, 0));
    SHOW(value);
    SHOW(cudaDeviceCanAccessPeer(&value, 0, count));
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
    SHOW(cudaDeviceEnablePeerAccess(count, 0));
    SHOW(cudaRuntimeGetVersion(&value));
    SHOW(cudaDriverGetVersion(nullptr));
}

// Only what is the same for compute capabilities 8.0 and 9.0.
void properties() {
    section("properties");
    cudaDeviceProp properties{};
    SHOW(cudaGetDeviceProperties(&properties, 0));
    SHOW(properties.warpSize);
    SHOW(properties.maxThreadsPerBlock);
    SHOW_BYTES(properties.maxThreadsDim, sizeof properties.maxThreadsDim);
    SHOW_BYTES(properties.maxGridSize, sizeof properties.maxGridSize);
    SHOW(properties.sharedMemPerBlock);
    SHOW(properties.reservedSharedMemPerBlock);
    SHOW(properties.totalConstMem);
    SHOW(properties.regsPerBlock);
    SHOW(properties.regsPerMultiprocessor);
    SHOW(properties.maxThreadsPerMultiProcessor);
    SHOW(properties.maxBlocksPerMultiProcessor);
    SHOW(properties.memPitch);
    SHOW(properties.textureAlignment);
    SHOW(properties.texturePitchAlignment);
    SHOW(properties.integrated);
    SHOW(properties.canMapHostMemory);
    SHOW(properties.concurrentKernels);
    SHOW(properties.unifiedAddressing);
    SHOW(properties.managedMemory);
    SHOW(properties.cooperativeLaunch);
    SHOW(properties.streamPrioritiesSupported);
    SHOW(attribute(cudaDevAttrWarpSize));
    SHOW(attribute(cudaDevAttrMaxThreadsPerBlock));
    SHOW(attribute(cudaDevAttrMaxBlockDimZ));
    SHOW(attribute(cudaDevAttrMaxGridDimX));
    SHOW(attribute(cudaDevAttrMaxGridDimY));
    SHOW(attribute(cudaDevAttrMaxSharedMemoryPerBlock));
    SHOW(attribute(cudaDevAttrTotalConstantMemory));
    SHOW(attribute(cudaDevAttrMaxPitch));
    SHOW(attribute(cudaDevAttrGpuOverlap));
    SHOW(attribute(cudaDevAttrConcurrentManagedAccess));
    SHOW(attribute(cudaDevAttrMemoryPoolsSupported));
}

void limits() {
    section("limits");
    size_t value = 0;
    SHOW(limit(cudaLimitStackSize));
    SHOW(limit(cudaLimitMallocHeapSize));
    SHOW(cudaDeviceGetLimit(&value, cudaLimitPrintfFifoSize));
    SHOW(cudaDeviceGetLimit(nullptr, cudaLimitStackSize));
    section("limits, changed");
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, size_t{1} << 30));
    SHOW(limit(cudaLimitStackSize));
    SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
    SHOW(limit(cudaLimitMallocHeapSize));
    SHOW(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 16 << 20));
    SHOW(limit(cudaLimitPrintfFifoSize));
}

void flags() {
    section("flags");
    unsigned flags = 99;
    cudaFuncCache cache = cudaFuncCachePreferEqual;
    SHOW(cudaGetDeviceFlags(&flags));
    SHOW(flags);
    SHOW(cudaDeviceGetCacheConfig(&cache));
    SHOW(cache);
    section("flags, changed");
    SHOW(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    SHOW(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
    SHOW(cudaSetDeviceFlags(0x1000));
    SHOW(cudaGetDeviceFlags(&flags));
    SHOW(flags);
    SHOW(cudaSetDeviceFlags(cudaDeviceMapHost));
    SHOW(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
    SHOW(cudaDeviceGetCacheConfig(&cache));
    SHOW(cache);
    SHOW(cudaProfilerStart());
    SHOW(cudaProfilerStop());
}

void reset() {
    section("before the reset");
    int* device = nullptr;
    int value = 4;
    SHOW(cudaMalloc(&device, sizeof value));
    SHOW(cudaMemcpyToSymbol(variable, &value, sizeof value));
    SHOW_ALONE(cudaSetDevice(-1));
    SHOW(cudaDeviceReset());
    section("after the reset");
    SHOW(cudaFree(device));
    SHOW(cudaMemcpyFromSymbol(&value, variable, sizeof value));
    SHOW(value);
    SHOW(limit(cudaLimitStackSize));
}

}  // namespace

void topic::device() {
    choosing();
    properties();
    limits();
    flags();
    reset();
}

// As much of the calls for several devices as one device can show.
void topic::peers() {
    section("peers");
    int value = -1, count = 0;
    char *one = nullptr, *other = nullptr, bus[32];
    cudaGetDeviceCount(&count);
    cudaMalloc(&one, 16);
    cudaMalloc(&other, 16);
    cudaMemset(other, 1, 16);
    SHOW(cudaDeviceEnablePeerAccess(0, 1));
    SHOW(cudaDeviceDisablePeerAccess(0));
    SHOW(cudaDeviceDisablePeerAccess(count));
    SHOW(cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 0, 0));
    SHOW(cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 0, count));
    SHOW(cudaMemcpyPeer(one, 0, other, 0, 16));
    SHOW(cudaMemcpyPeer(one, 0, other, 0, 17));
    SHOW(cudaMemcpyPeer(one, count, other, 0, 16));
    SHOW(cudaMemcpyPeer(one, 0, other, 0, 0));
    SHOW(cudaMemcpyPeerAsync(one, 0, other, 0, 16, nullptr));
    SHOW(cudaDeviceGetPCIBusId(bus, sizeof bus, 0));
    SHOW(cudaDeviceGetByPCIBusId(&value, bus));
    SHOW(value);
    SHOW(cudaDeviceGetByPCIBusId(&value, "0000:ff:1f.0"));
    SHOW(cudaFree(one));
    SHOW(cudaFree(other));
}

void topic::error_names() {
    constexpr int unassigned = 1000;
    const char* const no_name = cudaGetErrorName(static_cast<cudaError_t>(unassigned));
    for (int code = 0; code <= unassigned; ++code) {
        const auto error = static_cast<cudaError_t>(code);
        if (code == unassigned || std::strcmp(cudaGetErrorName(error), no_name) != 0) {
            std::printf("error %d = %s: %s\n", code, cudaGetErrorName(error), cudaGetErrorString(error));
        }
    }
}
