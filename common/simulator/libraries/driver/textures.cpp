// Arrays, textures and surfaces, whose descriptions are put into the runtime's words.
#include "simulator/libraries/driver/driver.hpp"

namespace warpbook::simulator::libraries::driver {
namespace {

cudaChannelFormatDesc channels_of(const Call& call, CUarray_format format, unsigned channels) {
    if (format > CU_AD_FORMAT_FLOAT) call.unsupported("compressed, planar or pre-normalised texel formats");
    const bool is_real = format >= CU_AD_FORMAT_HALF;
    const bool is_signed = !is_real && format >= CU_AD_FORMAT_SIGNED_INT8;
    const int bits =
        is_real ? format
                : 8 << ((format - (is_signed ? CU_AD_FORMAT_SIGNED_INT8 : CU_AD_FORMAT_UNSIGNED_INT8)) & 3);
    return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 3 ? bits : 0,
            is_real     ? cudaChannelFormatKindFloat
            : is_signed ? cudaChannelFormatKindSigned
                        : cudaChannelFormatKindUnsigned};
}

// The description of the texels comes with it.
std::pair<cudaResourceDesc, cudaChannelFormatDesc> resource_of(const Call& call,
                                                               const CUDA_RESOURCE_DESC* given) {
    call.require(given != nullptr, "was given no resource");
    cudaResourceDesc resource{};
    resource.resType = static_cast<cudaResourceType>(given->resType);
    const auto& of = given->res;
    if (given->resType == CU_RESOURCE_TYPE_LINEAR) {
        resource.res.linear = {Recast{of.linear.devPtr},
                               channels_of(call, of.linear.format, of.linear.numChannels),
                               of.linear.sizeInBytes};
        return {resource, resource.res.linear.desc};
    }
    if (given->resType == CU_RESOURCE_TYPE_PITCH2D) {
        resource.res.pitch2D = {Recast{of.pitch2D.devPtr},
                                channels_of(call, of.pitch2D.format, of.pitch2D.numChannels),
                                of.pitch2D.width, of.pitch2D.height, of.pitch2D.pitchInBytes};
        return {resource, resource.res.pitch2D.desc};
    }
    resource.res.array.array = Recast{of.array.hArray};
    return {resource, call.runtime.arrays
                          .find(call, of.array.hArray, given->resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY)
                          .description};
}

CUresult create_array(const char* name, CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR& shape) {
    return enter(name, [&](Call& call) {
        const cudaChannelFormatDesc format = channels_of(call, shape.Format, shape.NumChannels);
        pass_on(call, cudaMalloc3DArray(Recast{array}, &format, {shape.Width, shape.Height, shape.Depth},
                                        shape.Flags));
    });
}

}  // namespace

WARPBOOK_ENTRY CUresult cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape) {
    if (!shape) return CUDA_ERROR_INVALID_VALUE;
    return create_array("cuArrayCreate", array,
                        {shape->Width, shape->Height, 0, shape->Format, shape->NumChannels, 0});
}

WARPBOOK_ENTRY CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape) {
    return shape ? create_array("cuArray3DCreate", array, *shape) : CUDA_ERROR_INVALID_VALUE;
}

WARPBOOK_ENTRY CUresult cuTexObjectCreate(CUtexObject* object, const CUDA_RESOURCE_DESC* given,
                                          const CUDA_TEXTURE_DESC* reading,
                                          const CUDA_RESOURCE_VIEW_DESC* view) {
    return enter(__func__, [&](Call& call) {
        call.require(reading != nullptr, "was given no CUDA_TEXTURE_DESC");
        const auto [resource, format] = resource_of(call, given);
        const auto has = [&](unsigned flag) { return (reading->flags & flag) != 0 ? 1 : 0; };
        cudaTextureDesc description{};
        std::ranges::transform(reading->addressMode, description.addressMode,
                               [](int mode) { return static_cast<cudaTextureAddressMode>(mode); });
        std::ranges::copy(reading->borderColor, description.borderColor);
        description.filterMode = Recast{reading->filterMode};
        const bool normalizes =
            format.f != cudaChannelFormatKindFloat && format.x < 32 && has(CU_TRSF_READ_AS_INTEGER) == 0;
        description.readMode = normalizes ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
        description.normalizedCoords = has(CU_TRSF_NORMALIZED_COORDINATES);
        description.sRGB = has(CU_TRSF_SRGB);
        description.seamlessCubemap = has(CU_TRSF_SEAMLESS_CUBEMAP);
        description.mipmapFilterMode = Recast{reading->mipmapFilterMode};
        description.mipmapLevelBias = reading->mipmapLevelBias;
        description.minMipmapLevelClamp = reading->minMipmapLevelClamp;
        description.maxMipmapLevelClamp = reading->maxMipmapLevelClamp;
        pass_on(call, cudaCreateTextureObject(object, &resource, &description, Recast{view}));
    });
}

WARPBOOK_ENTRY CUresult cuSurfObjectCreate(CUsurfObject* object, const CUDA_RESOURCE_DESC* given) {
    return enter(__func__, [&](Call& call) {
        const cudaResourceDesc resource = resource_of(call, given).first;
        pass_on(call, cudaCreateSurfaceObject(object, &resource));
    });
}

WARPBOOK_AS_RUNTIME(cuArrayDestroy, cudaFreeArray, initialisation);
WARPBOOK_AS_RUNTIME(cuTexObjectDestroy, cudaDestroyTextureObject, initialisation);
WARPBOOK_AS_RUNTIME(cuSurfObjectDestroy, cudaDestroySurfaceObject, initialisation);

}  // namespace warpbook::simulator::libraries::driver
