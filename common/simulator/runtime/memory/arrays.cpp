#include "simulator/runtime/memory/arrays.hpp"

#include <fmt/format.h>

#include "base/words.hpp"
#include "simulator/runtime/memory/allocating.hpp"
#include "simulator/runtime/streams/capture.hpp"
#include "simulator/runtime/streams/scheduling.hpp"

namespace warpbook::simulator::runtime {
namespace {

constexpr std::uint64_t first_array_handle = 0x7A44'0000'0000'0000;

void check_extent(const Call& call, cudaExtent extent, unsigned flags) {
    namespace limits = machine::limits;
    const bool is_layered = (flags & cudaArrayLayered) != 0;
    const bool is_cube = (flags & cudaArrayCubemap) != 0;
    call.require(extent.width > 0, "was given a width of 0");
    call.require(extent.height > 0 || extent.depth == 0 || is_layered,
                 "was given a depth, but a height of 0");
    call.require(!is_layered || extent.depth > 0, "needs the number of layers as the depth");
    call.require(!is_cube || (extent.width == extent.height &&
                              (is_layered ? extent.depth % 6 == 0 : extent.depth == 6)),
                 "needs square faces for a cube, and a depth of 6 for each cube");
    const auto fits = [&](const std::array<int, 3>& most) {
        return std::cmp_less_equal(extent.width, most[0]) && std::cmp_less_equal(extent.height, most[1]) &&
               std::cmp_less_equal(extent.depth, most[2]);
    };
    call.require(is_layered || is_cube ? fits(limits::layered_texture)
                                       : fits(limits::flat_texture) || fits(limits::texture_volume) ||
                                             fits(limits::deep_texture_volume),
                 fmt::format("was given a size that no array can have. It counts elements and not bytes, and "
                             "a flat array has at most {} × {}",
                             grouped(limits::flat_texture[0]), grouped(limits::flat_texture[1])));
}

}  // namespace

machine::TexelFormat texel_format(const Call& call, const cudaChannelFormatDesc* description) {
    call.require(description != nullptr, "was given no channel description");
    if (description->f > cudaChannelFormatKindNone)
        call.unsupported("compressed, planar or pre-normalised texel formats");
    const std::array bits{description->x, description->y, description->z, description->w};
    const auto channels = static_cast<int>(std::ranges::find(bits, 0) - bits.begin());
    const bool is_real = description->f == cudaChannelFormatKindFloat;
    call.require(description->f != cudaChannelFormatKindNone &&
                     (channels == 1 || channels == 2 || channels == 4) &&
                     std::ranges::count(bits, bits[0]) == channels &&
                     (bits[0] == 32 || bits[0] == 16 || (bits[0] == 8 && !is_real)),
                 "api-misuse/texel-format",
                 "was given a texel format that a GPU lacks. A texel has 1, 2 or 4 equal channels of 8, 16 "
                 "or 32 bits, so there is none for double or float3",
                 cudaErrorInvalidChannelDescriptor);
    return {static_cast<machine::TexelFormat::Kind>(description->f), channels, bits[0] / 8};
}

wording::Placement CudaArray::place(const Call& call, cudaPos corner, const wording::Box& box) const {
    const auto fits = [](std::uint64_t start, std::uint64_t length, std::uint64_t room) {
        return start <= room && length <= room - start;
    };
    if (!fits(corner.x, box.width, image.pitch) || !fits(corner.y, box.height, image.size[1]) ||
        !fits(corner.z, box.depth, image.size[2])) {
        const auto shape = [](std::uint64_t bytes, std::uint64_t rows, std::uint64_t slices) {
            return fmt::format("{}{} of {}", slices == 1 ? "" : counted(slices, "slice") + " of ",
                               counted(rows, "row"), counted(bytes, "byte"));
        };
        call.require(false, "out-of-bounds/copy-leaves-array",
                     fmt::format("needs {}, but the array has {}. cudaMemcpy3D counts an array's width in "
                                 "elements, and the other copies count it in bytes",
                                 shape(corner.x + box.width, corner.y + box.height, corner.z + box.depth),
                                 shape(image.pitch, image.size[1], image.size[2])));
    }
    return {image.row_address(corner.y, corner.z) + corner.x, image.pitch, image.pitch * image.size[1]};
}

void* CudaArrays::allocate(Call& call, const cudaChannelFormatDesc* description, cudaExtent extent,
                           unsigned flags, int levels) {
    forbid_in_strict_capture(call);
    const machine::TexelFormat format = texel_format(call, description);
    check_extent(call, extent, flags);
    const bool depth_shrinks = (flags & (cudaArrayLayered | cudaArrayCubemap)) == 0;
    levels = std::min<int>(
        levels, std::bit_width(std::max({extent.width, extent.height, depth_shrinks ? extent.depth : 0})));
    std::vector<CudaArray> arrays;
    std::uint64_t bytes = 0;
    for (int level = 0; level < std::max(levels, 1); ++level) {
        const auto shrunk = [&](std::uint64_t size) {
            return size == 0 ? 0 : std::max<std::uint64_t>(size >> level, 1);
        };
        const cudaExtent own{shrunk(extent.width), shrunk(extent.height),
                             depth_shrinks ? shrunk(extent.depth) : extent.depth};
        bytes += -bytes % 16;
        const machine::Image image{
            bytes,
            {own.width, std::max<std::uint64_t>(own.height, 1), std::max<std::uint64_t>(own.depth, 1)},
            own.width * format.bytes()};
        arrays.push_back({*description, own, flags, format, image});
        bytes = image.row_address(0, image.size[2]);
    }
    void* start = nullptr;
    machine::Region* region = allocate_region(call, &start, machine::Region::Kind::device, bytes);
    region->freed_by = levels > 0 ? "cudaFreeMipmappedArray" : "cudaFreeArray";
    region->shape.element_bytes = format.bytes();
    if (levels > 0) {
        arrays.insert(arrays.begin(), arrays.front());
        arrays.front().levels = levels;
    }
    for (CudaArray& array : arrays) {
        array.region = region;
        array.image.address += region->address;
        all_.push_back(array);
    }
    return reinterpret_cast<void*>(first_array_handle + all_.size() - arrays.size());
}

void CudaArrays::release(Call& call, const void* handle, bool is_mipmapped) const {
    if (!handle) return;
    forbid_in_strict_capture(call);
    machine::Region& region = *find(call, handle, is_mipmapped).region;
    host_wait(call, call.runtime.streams.everything_on(region.device));
    release_region(call, region);
}

const CudaArray& CudaArrays::find(const Call& call, const void* handle, bool is_mipmapped) const {
    const std::uint64_t number = address_of(handle) - first_array_handle;
    call.require(number < all_.size() && (all_[number].levels > 0) == is_mipmapped,
                 "api-misuse/handle-never-created",
                 fmt::format("was given an array that {} never made",
                             is_mipmapped ? "cudaMallocMipmappedArray" : "cudaMallocArray"),
                 cudaErrorInvalidResourceHandle);
    const CudaArray& array = all_[number];
    if (array.region->freed)
        call.refuse_destroyed(cudaErrorInvalidResourceHandle, "array", "an array",
                              array.region->allocated_at);
    return array;
}

void* CudaArrays::level_of(const void* mipmapped, unsigned level) {
    return reinterpret_cast<void*>(address_of(mipmapped) + 1 + level);
}

}  // namespace warpbook::simulator::runtime
