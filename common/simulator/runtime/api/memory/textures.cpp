// Texture objects and surface objects.
#include <fmt/format.h>

#include "simulator/runtime/call.hpp"

namespace warpbook::simulator::runtime {
namespace {

using machine::Texture;

std::uint64_t start_of_texture(const Call& call, const void* start) {
    const machine::Region* region = call.region_near(address_of(start));
    call.require(region && region->holds(address_of(start), 1), "host-pointer/runtime-call",
                 "needs memory that is allocated on the device, and this pointer is to none");
    call.require(address_of(start) % machine::limits::texture_alignment == 0, "misaligned/texture",
                 fmt::format("needs memory that starts at a multiple of {} bytes, as an allocation does. Put "
                             "the offset into the index instead",
                             machine::limits::texture_alignment));
    return address_of(start);
}

Texture texture_over_array(const Call& call, const void* handle, bool is_mipmapped) {
    const CudaArrays& arrays = call.runtime.arrays;
    const CudaArray& array = arrays.find(call, handle, is_mipmapped);
    Texture texture{.format = array.format,
                    .levels = {array.image},
                    .is_layered = (array.flags & cudaArrayLayered) != 0,
                    .is_cube = (array.flags & cudaArrayCubemap) != 0};
    for (int level = 1; level < array.levels; ++level)
        texture.levels.push_back(arrays.find(call, CudaArrays::level_of(handle, level)).image);
    return texture;
}

Texture texture_over(const Call& call, const cudaResourceDesc* resource) {
    call.require(resource && static_cast<unsigned>(resource->resType) <= cudaResourceTypePitch2D,
                 "was given no kind of resource that it knows. Start from `cudaResourceDesc resource = {};`");
    const auto& of = resource->res;
    if (resource->resType == cudaResourceTypeArray) return texture_over_array(call, of.array.array, false);
    if (resource->resType == cudaResourceTypeMipmappedArray)
        return texture_over_array(call, of.mipmap.mipmap, true);
    if (resource->resType == cudaResourceTypeLinear) {
        const machine::TexelFormat format = texel_format(call, &of.linear.desc);
        return {.format = format,
                .levels = {{start_of_texture(call, of.linear.devPtr),
                            {of.linear.sizeInBytes / format.bytes(), 1, 1}}},
                .is_indexed = true};
    }
    const auto& [start, description, width, height, pitch] = of.pitch2D;
    const machine::TexelFormat format = texel_format(call, &description);
    call.require(width > 0 && height > 0 && width <= INT32_MAX && height <= INT32_MAX,
                 "was given a width or a height that no texture can have");
    call.require(
        pitch % machine::limits::texture_pitch_alignment == 0, "misaligned/texture",
        fmt::format("needs a pitch that is a multiple of {} bytes. Take the memory from cudaMallocPitch",
                    machine::limits::texture_pitch_alignment));
    return {.format = format, .levels = {{start_of_texture(call, start), {width, height, 1}, pitch}}};
}

void apply_description(const Call& call, Texture& texture, const cudaTextureDesc& description) {
    const bool is_whole = texture.format.kind != machine::TexelFormat::Kind::real;
    texture.normalizes_texels = description.readMode == cudaReadModeNormalizedFloat;
    texture.filters = description.filterMode == cudaFilterModeLinear;
    call.require(!texture.normalizes_texels || (is_whole && texture.format.channel_bytes < 4),
                 "api-misuse/texture-read-mode",
                 "was given cudaReadModeNormalizedFloat, which is only for integers of 8 or 16 bits. For "
                 "these texels, use cudaReadModeElementType",
                 cudaErrorInvalidNormSetting);
    call.require(!texture.filters || texture.gives_reals(), "api-misuse/texture-filter-mode",
                 "was given cudaFilterModeLinear, which needs a texture that gives floats. For integers of 8 "
                 "or 16 bits, use cudaReadModeNormalizedFloat",
                 cudaErrorInvalidFilterSetting);
    if (description.sRGB != 0 || description.seamlessCubemap != 0)
        call.unsupported("sRGB textures and seamless cubes");
    for (int axis = 0; axis < 3; ++axis) {
        call.require(static_cast<unsigned>(description.addressMode[axis]) <= cudaAddressModeBorder,
                     "was given an address mode that it does not know. Start from `cudaTextureDesc "
                     "description = {};`");
        texture.addressing[axis] = static_cast<Texture::Addressing>(description.addressMode[axis]);
    }
    std::ranges::copy(description.borderColor, texture.border.begin());
    texture.normalizes_coordinates = description.normalizedCoords != 0;
    texture.filters_levels = description.mipmapFilterMode == cudaFilterModeLinear;
    texture.level_bias = description.mipmapLevelBias;
    texture.lowest_level = description.minMipmapLevelClamp;
    texture.highest_level = description.maxMipmapLevelClamp;
}

std::uint64_t add_texture(const Call& call, Texture texture, const cudaResourceDesc& resource,
                          const cudaTextureDesc& description) {
    texture.created_at = call.stack;
    const std::uint64_t handle = call.runtime.devices.textures().add(std::move(texture));
    call.runtime.arrays.descriptions[handle] = {resource, description};
    return handle;
}

Texture& live_texture(const Call& call, std::uint64_t handle, bool is_surface) {
    Texture* texture = call.runtime.devices.textures().find(handle);
    const std::string noun = is_surface ? "surface object" : "texture object";
    call.require(texture && texture->is_surface == is_surface, "api-misuse/handle-never-created",
                 "was given a " + noun + " that was never created");
    if (texture->is_destroyed)
        call.refuse_destroyed(cudaErrorInvalidValue, noun, "a " + noun, texture->created_at);
    return *texture;
}

cudaError_t destroy_texture(const char* name, std::uint64_t handle, bool is_surface) {
    return enter(name, [&](Call& call) {
        if (handle == 0) return;
        live_texture(call, handle, is_surface).is_destroyed = true;
        call.runtime.repeats.forget_results();
    });
}

cudaError_t give_resource(const char* name, cudaResourceDesc* resource, std::uint64_t handle,
                          bool is_surface) {
    return enter(name, [&](Call& call) {
        live_texture(call, handle, is_surface);
        call.out(resource) = call.runtime.arrays.descriptions[handle].first;
    });
}

}  // namespace

WARPBOOK_ENTRY cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object,
                                                   const cudaResourceDesc* resource,
                                                   const cudaTextureDesc* description,
                                                   const cudaResourceViewDesc* view) {
    return enter(__func__, [&](Call& call) {
        cudaTextureObject_t& result = call.out(object);
        if (view) call.unsupported("resource views");
        call.require(description != nullptr, "was given no cudaTextureDesc");
        Texture texture = texture_over(call, resource);
        apply_description(call, texture, *description);
        result = add_texture(call, std::move(texture), *resource, *description);
    });
}

WARPBOOK_ENTRY cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* object,
                                                   const cudaResourceDesc* resource) {
    return enter(__func__, [&](Call& call) {
        cudaSurfaceObject_t& result = call.out(object);
        call.require(resource && resource->resType == cudaResourceTypeArray,
                     "needs a CUDA array as its resource");
        Texture surface = texture_over(call, resource);
        surface.is_surface = true;
        result = add_texture(call, std::move(surface), *resource, {});
    });
}

WARPBOOK_ENTRY cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
    return destroy_texture(__func__, object, false);
}

WARPBOOK_ENTRY cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object) {
    return destroy_texture(__func__, object, true);
}

WARPBOOK_ENTRY cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                                            cudaTextureObject_t object) {
    return give_resource(__func__, resource, object, false);
}

WARPBOOK_ENTRY cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource,
                                                            cudaSurfaceObject_t object) {
    return give_resource(__func__, resource, object, true);
}

WARPBOOK_ENTRY cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* description,
                                                           cudaTextureObject_t object) {
    return enter(__func__, [&](Call& call) {
        live_texture(call, object, false);
        call.out(description) = call.runtime.arrays.descriptions[object].second;
    });
}

}  // namespace warpbook::simulator::runtime
