// Checks the widths and pitches that a copy or a fill is given, also against the allocation's own.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/words.hpp"
#include "simulator/runtime/memory/copy_checks.hpp"

namespace warpbook::simulator::runtime {
namespace {

using machine::Region;

// Whether `many` bytes could be `few` elements of a usual size.
bool is_in_elements(std::uint64_t few, std::uint64_t many) {
    return std::ranges::any_of(std::array{2U, 3U, 4U, 8U, 12U, 16U},
                               [&](unsigned element) { return few * element == many; });
}

bool was_allocated_in_elements(const Region* region, std::uint64_t width) {
    return region && region->pitch != 0 && !region->labelled && is_in_elements(region->row_bytes, width);
}

report::Finding explain_narrow_rows(const Call& call, const Region& region, std::uint64_t width) {
    const wording::Buffer buffer(call.sources(), region);
    return wording::finding_for_call(
        "api-misuse/row-width-in-elements", "The rows were allocated too narrow",
        fmt::format("{} works on rows of {}, but {} was allocated with rows of only {}, {} bytes apart. The "
                    "width in cudaMallocPitch and cudaMalloc3D counts bytes, not elements.",
                    call.name, counted(width, "byte"), buffer.name(), counted(region.row_bytes, "byte"),
                    grouped(region.pitch)),
        buffer.history());
}

Placement placement_in(const Call& call, const cudaPitchedPtr& volume, const cudaPos& at, const Box& box,
                       std::string_view side) {
    call.require(volume.ptr != nullptr, fmt::format("needs the {} pointer", side));
    require_room_in_row(call, {address_of(volume.ptr), volume.pitch}, box.width, side,
                        cudaErrorInvalidPitchValue);
    const auto too_many_rows = [&] {
        return fmt::format("reaches row {}, but the {} slices have {} (its ysize)", at.y + box.height - 1,
                           side, counted(volume.ysize, "row"));
    };
    if (box.depth > 1 && box.height > volume.ysize)
        call.require(false, too_many_rows(), cudaErrorInvalidPitchValue);
    if (volume.ysize != 0 && at.y + box.height > volume.ysize) call.require(false, too_many_rows());
    call.require(at.x + box.width <= volume.pitch, fmt::format("runs past the end of the {} rows", side));
    const std::uint64_t slice_pitch = volume.pitch * volume.ysize;
    return {address_of(volume.ptr) + at.z * slice_pitch + at.y * volume.pitch + at.x, volume.pitch,
            slice_pitch};
}

}  // namespace

void require_room_in_row(const Call& call, const Placement& placement, std::uint64_t width,
                         std::string_view side, cudaError_t error) {
    if (width <= placement.pitch) return;
    const Region* region = call.region_near(placement.address);
    if (was_allocated_in_elements(region, width) && region->pitch == placement.pitch)
        call.refuse(error, explain_narrow_rows(call, *region, width));
    call.require(false, "api-misuse/pitch-too-small",
                 fmt::format("moves rows of {}, but the {} rows are only {} apart. {}",
                             counted(width, "byte"), side, counted(placement.pitch, "byte"),
                             is_in_elements(placement.pitch, width)
                                 ? "A pitch counts bytes, not elements"
                                 : "Width and pitch both count bytes, and a pitch is never less than the "
                                   "width. Each pointer is followed by its own pitch"),
                 error);
}

void compare_with_rows(const Call& call, const Region* region, const Placement& placement, const Box& box) {
    if (!region || region->pitch == 0 || placement.address != region->address) return;
    const std::uint64_t rows = (region->bytes + region->pitch - 1) / region->pitch;
    const bool by_rows = box.height * box.depth > 1;
    const auto remark = [&](std::string_view what, std::string_view advice) {
        call.remark(fmt::format("{} {} {}, whose rows hold {} and start {} bytes apart. {}", call.name, what,
                                wording::Buffer(call.sources(), *region).name(),
                                counted(region->row_bytes, "byte"), grouped(region->pitch), advice));
    };
    if (!by_rows) {
        if (rows > 1 && region->row_bytes != region->pitch && box.width == rows * region->row_bytes &&
            box.width % region->pitch != 0)
            remark("takes no account of the padding in", "That shears the image: use its 2D form.");
    } else if (placement.pitch != region->pitch) {
        if (placement.pitch % region->pitch != 0)
            remark(fmt::format("was given a pitch of {} for", grouped(placement.pitch)),
                   "That shears the image.");
    } else if (box.width != region->pitch && was_allocated_in_elements(region, box.width)) {
        report::Finding finding = explain_narrow_rows(call, *region, box.width);
        finding.message += "\nThe rest of each row lands in its padding, which here happens to be enough.";
        call.report(std::move(finding));
    } else if (box.height * box.depth == rows && box.width * sizeof(float) == region->row_bytes) {
        remark(fmt::format("covers only {} of each row of", counted(box.width, "byte")),
               "Its width counts bytes, not elements.");
    }
}

VolumeCopy volume_copy(const Call& call, const cudaMemcpy3DParms* parameters) {
    call.require(parameters != nullptr, "was given no parameters");
    call.require(
        !(parameters->srcArray && parameters->srcPtr.ptr) &&
            !(parameters->dstArray && parameters->dstPtr.ptr),
        "was given both an array and a pointer for one side. Start from `cudaMemcpy3DParms p = {};`");
    const auto array_for = [&](cudaArray_t handle) {
        return handle ? &call.runtime.arrays.find(call, handle) : nullptr;
    };
    const CudaArray* source = array_for(parameters->srcArray);
    const CudaArray* destination = array_for(parameters->dstArray);
    // With an array on either side, the width counts its elements.
    const std::uint64_t element = source        ? source->format.bytes()
                                  : destination ? destination->format.bytes()
                                                : 1;
    const Box box{parameters->extent.width * element, parameters->extent.height, parameters->extent.depth};
    if (box.empty()) return {.box = box};
    const auto place = [&](const CudaArray* array, const cudaPitchedPtr& volume, const cudaPos& at,
                           std::string_view side) {
        return array ? array->place(call, {at.x * array->format.bytes(), at.y, at.z}, box)
                     : placement_in(call, volume, at, box, side);
    };
    // An array's limits are tested first.
    if (destination) place(destination, parameters->dstPtr, parameters->dstPos, "destination's");
    const Placement from = place(source, parameters->srcPtr, parameters->srcPos, "source's");
    return {place(destination, parameters->dstPtr, parameters->dstPos, "destination's"), from, box};
}

}  // namespace warpbook::simulator::runtime
