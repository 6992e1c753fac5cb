// What the simulated devices say about themselves.
#include <algorithm>
#include <cstdio>

#include "simulator/runtime/call.hpp"

namespace warpbook::simulator::runtime {
namespace {

namespace limits = machine::limits;

struct Attribute {
    cudaDeviceAttr attribute;
    int value;
    // Where cudaDeviceProp has it too.
    int cudaDeviceProp::*as_int = nullptr;
    std::size_t cudaDeviceProp::*as_size = nullptr;
};

using Prop = cudaDeviceProp;

constexpr int registers = limits::registers_per_multiprocessor;

constexpr Attribute common_attributes[] = {
    {cudaDevAttrWarpSize, machine::warp_size, &Prop::warpSize},
    {cudaDevAttrMaxThreadsPerBlock, limits::threads_per_block, &Prop::maxThreadsPerBlock},
    {cudaDevAttrMaxBlockDimX, limits::block[0]},
    {cudaDevAttrMaxBlockDimY, limits::block[1]},
    {cudaDevAttrMaxBlockDimZ, limits::block[2]},
    {cudaDevAttrMaxGridDimX, limits::grid[0]},
    {cudaDevAttrMaxGridDimY, limits::grid[1]},
    {cudaDevAttrMaxGridDimZ, limits::grid[2]},
    {cudaDevAttrMaxRegistersPerBlock, registers, &Prop::regsPerBlock},
    {cudaDevAttrMaxRegistersPerMultiprocessor, registers, &Prop::regsPerMultiprocessor},
    {cudaDevAttrMaxSharedMemoryPerBlock, limits::shared_bytes_per_block, nullptr, &Prop::sharedMemPerBlock},
    {cudaDevAttrReservedSharedMemoryPerBlock, limits::shared_bytes_reserved, nullptr,
     &Prop::reservedSharedMemPerBlock},
    {cudaDevAttrTotalConstantMemory, 64 << 10, nullptr, &Prop::totalConstMem},
    {cudaDevAttrMaxPitch, 2147483647, nullptr, &Prop::memPitch},
    {cudaDevAttrTextureAlignment, limits::texture_alignment, nullptr, &Prop::textureAlignment},
    {cudaDevAttrMaxTexture1DWidth, limits::flat_texture[0], &Prop::maxTexture1D},
    {cudaDevAttrMaxTexture1DLinearWidth, limits::indexed_texture},
    {cudaDevAttrMaxTexture2DWidth, limits::flat_texture[0]},
    {cudaDevAttrMaxTexture2DHeight, limits::flat_texture[1]},
    {cudaDevAttrMaxTexture3DWidth, limits::texture_volume[0]},
    {cudaDevAttrMaxTexture3DHeight, limits::texture_volume[1]},
    {cudaDevAttrMaxTexture3DDepth, limits::texture_volume[2]},
    {cudaDevAttrMaxTexture1DLayeredWidth, limits::layered_texture[0]},
    {cudaDevAttrMaxTexture1DLayeredLayers, limits::layered_texture[2]},
    {cudaDevAttrMaxTexture2DLayeredWidth, limits::layered_texture[0]},
    {cudaDevAttrMaxTexture2DLayeredHeight, limits::layered_texture[1]},
    {cudaDevAttrMaxTexture2DLayeredLayers, limits::layered_texture[2]},
    {cudaDevAttrMaxTextureCubemapWidth, limits::layered_texture[0], &Prop::maxTextureCubemap},
    {cudaDevAttrMaxPersistingL2CacheSize, limits::persisting_l2_bytes, &Prop::persistingL2CacheMaxSize},
    {cudaDevAttrMaxAccessPolicyWindowSize, limits::access_window_bytes, &Prop::accessPolicyMaxWindowSize},
    {cudaDevAttrTexturePitchAlignment, limits::texture_pitch_alignment, nullptr,
     &Prop::texturePitchAlignment},
    {cudaDevAttrSurfaceAlignment, 512, nullptr, &Prop::surfaceAlignment},
    {cudaDevAttrSingleToDoublePrecisionPerfRatio, 2},
    {cudaDevAttrGpuOverlap, 1},
    {cudaDevAttrAsyncEngineCount, 2, &Prop::asyncEngineCount},
    {cudaDevAttrConcurrentKernels, 1, &Prop::concurrentKernels},
    {cudaDevAttrStreamPrioritiesSupported, 1, &Prop::streamPrioritiesSupported},
    {cudaDevAttrCanMapHostMemory, 1, &Prop::canMapHostMemory},
    {cudaDevAttrHostRegisterSupported, 1, &Prop::hostRegisterSupported},
    {cudaDevAttrCanUseHostPointerForRegisteredMem, 1, &Prop::canUseHostPointerForRegisteredMem},
    {cudaDevAttrUnifiedAddressing, 1, &Prop::unifiedAddressing},
    {cudaDevAttrManagedMemory, 1, &Prop::managedMemory},
    {cudaDevAttrConcurrentManagedAccess, 1, &Prop::concurrentManagedAccess},
    {cudaDevAttrCooperativeLaunch, 1, &Prop::cooperativeLaunch},
    {cudaDevAttrComputePreemptionSupported, 1, &Prop::computePreemptionSupported},
    {cudaDevAttrGlobalL1CacheSupported, 1, &Prop::globalL1CacheSupported},
    {cudaDevAttrLocalL1CacheSupported, 1, &Prop::localL1CacheSupported},
    {cudaDevAttrMemoryPoolsSupported, 1, &Prop::memoryPoolsSupported},
};

// Any other attribute is 0: a feature that the device does not have.
std::vector<Attribute> attributes_of(const Call& call, int device) {
    const machine::Model& model = call.runtime.devices.model(device);
    std::vector<Attribute> all{
        {cudaDevAttrComputeCapabilityMajor, model.compute_capability / 10, &Prop::major},
        {cudaDevAttrComputeCapabilityMinor, model.compute_capability % 10, &Prop::minor},
        {cudaDevAttrMultiProcessorCount, model.multiprocessors, &Prop::multiProcessorCount},
        {cudaDevAttrMaxThreadsPerMultiProcessor, model.threads_per_multiprocessor,
         &Prop::maxThreadsPerMultiProcessor},
        {cudaDevAttrMaxBlocksPerMultiprocessor, model.blocks_per_multiprocessor,
         &Prop::maxBlocksPerMultiProcessor},
        {cudaDevAttrMaxSharedMemoryPerBlockOptin, model.shared_bytes_on_request(), nullptr,
         &Prop::sharedMemPerBlockOptin},
        {cudaDevAttrMaxSharedMemoryPerMultiprocessor, model.shared_bytes_per_multiprocessor, nullptr,
         &Prop::sharedMemPerMultiprocessor},
        {cudaDevAttrGlobalMemoryBusWidth, model.memory_bus_bits, &Prop::memoryBusWidth},
        {cudaDevAttrMemoryClockRate, model.memory_clock_khz},
        {cudaDevAttrClockRate, model.clock_khz},
        {cudaDevAttrL2CacheSize, model.l2_bytes, &Prop::l2CacheSize},
        {cudaDevAttrClusterLaunch, model.has_clusters() ? 1 : 0, &Prop::clusterLaunch},
        {cudaDevAttrPciBusId, device + 1, &Prop::pciBusID},
    };
    all.insert(all.end(), std::begin(common_attributes), std::end(common_attributes));
    return all;
}

}  // namespace

WARPBOOK_ENTRY cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
    const auto body = [&](Call& call) {
        call.require_device(device);
        call.require(attribute > 0 && attribute < cudaDevAttrMax,
                     "was given an attribute that it does not know");
        const std::vector<Attribute> attributes = attributes_of(call, device);
        const auto known = std::ranges::find(attributes, attribute, &Attribute::attribute);
        call.out(value) = known == std::end(attributes) ? 0 : known->value;
    };
    return enter(__func__, body, Needs::nothing);
}

WARPBOOK_ENTRY cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    const auto body = [&](Call& call) {
        call.require_device(device);
        cudaDeviceProp& out = call.out(properties) = {};
        const machine::Model& model = call.runtime.devices.model(device);
        const auto& card = call.runtime.settings.card;
        const std::string name = card ? card->name + " (Warpbook simulator)" : "Warpbook simulator";
        name.copy(out.name, sizeof out.name - 1);
        out.totalGlobalMem = model.memory_bytes;
        out.uuid.bytes[0] = static_cast<char>(device + 1);
        std::ranges::copy(limits::block, out.maxThreadsDim);
        std::ranges::copy(limits::grid, out.maxGridSize);
        std::copy_n(limits::flat_texture.begin(), 2, out.maxTexture2D);
        std::ranges::copy(limits::texture_volume, out.maxTexture3D);
        std::ranges::copy(std::array{limits::layered_texture[0], limits::layered_texture[2]},
                          out.maxTexture1DLayered);
        std::ranges::copy(limits::layered_texture, out.maxTexture2DLayered);
        for (const Attribute& known : attributes_of(call, device)) {
            if (known.as_int) out.*known.as_int = known.value;
            if (known.as_size) out.*known.as_size = known.value;
        }
#if CUDART_VERSION < 13000
        out.clockRate = model.clock_khz;
        out.memoryClockRate = model.memory_clock_khz;
        out.deviceOverlap = 1;
#endif
    };
    return enter("cudaGetDeviceProperties", body, Needs::nothing);
}

WARPBOOK_ENTRY cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device) {
    return enter(__func__, [&](Call& call) {
        call.require_device(device);
        call.require(text && length > 0, "needs room for its result");
        std::snprintf(text, length, "0000:%02X:00.0", device + 1);
    });
}

WARPBOOK_ENTRY cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text) {
    return enter(__func__, [&](Call& call) {
        unsigned bus = 0;
        call.require(text && std::sscanf(text, "%*x:%x:", &bus) == 1,
                     "needs an address such as 0000:01:00.0");
        if (bus == 0 || bus > machine::device_count) call.fail(cudaErrorInvalidDevice);
        call.out(device) = static_cast<int>(bus) - 1;
    });
}

}  // namespace warpbook::simulator::runtime
