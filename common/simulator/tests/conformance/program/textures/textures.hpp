// For the topics on CUDA arrays, textures and surfaces. What they make lasts until the topic's process ends.
#pragma once

#include <vector>

#include "../show.hpp"

// A depth of 0 is for a flat array, and a height of 0 for a row.
template <class T>
void fill_array(cudaArray_t array, const std::vector<T>& texels, cudaExtent extent) {
    cudaMemcpy3DParms copy{};
    copy.extent = {extent.width, extent.height == 0 ? 1 : extent.height,
                   extent.depth == 0 ? 1 : extent.depth};
    copy.srcPtr = {const_cast<T*>(texels.data()), extent.width * sizeof(T), extent.width, copy.extent.height};
    copy.dstArray = array;
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
}

template <class T>
cudaArray_t array_of(const std::vector<T>& texels, cudaExtent extent, unsigned flags = 0,
                     cudaChannelFormatDesc format = cudaCreateChannelDesc<T>()) {
    cudaArray_t array = nullptr;
    cudaMalloc3DArray(&array, &format, extent, flags);
    fill_array(array, texels, extent);
    return array;
}

inline cudaResourceDesc resource_of(cudaArray_t array) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    return resource;
}

inline cudaResourceDesc resource_of(void* start, cudaChannelFormatDesc format, size_t bytes) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {start, format, bytes};
    return resource;
}

inline cudaResourceDesc resource_of(void* start, cudaChannelFormatDesc format, size_t width, size_t height,
                                    size_t pitch) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {start, format, width, height, pitch};
    return resource;
}

inline cudaTextureDesc reading(cudaTextureFilterMode filter = cudaFilterModePoint,
                               cudaTextureAddressMode address = cudaAddressModeClamp, bool normalized = false,
                               cudaTextureReadMode read = cudaReadModeElementType) {
    cudaTextureDesc description{};
    for (cudaTextureAddressMode& mode : description.addressMode) mode = address;
    description.filterMode = filter;
    description.normalizedCoords = normalized ? 1 : 0;
    description.readMode = read;
    return description;
}

inline cudaTextureObject_t texture_of(const cudaResourceDesc& resource, const cudaTextureDesc& description) {
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &description, nullptr);
    return texture;
}
