// Copies and fills of rows that lie a pitch apart, in two and three dimensions.
#include "simulator/runtime/memory/copy_checks.hpp"

namespace warpbook::simulator::runtime {
namespace {

cudaError_t copy_rows(const char* name, Placement to, Placement from, Box box, cudaMemcpyKind kind,
                      cudaStream_t stream, Issue issue) {
    return enter(name, [&](Call& call) {
        if (box.empty()) return;
        const cudaError_t error = box.height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue;
        require_room_in_row(call, to, box.width, "destination's", error);
        require_room_in_row(call, from, box.width, "source's", error);
        copy(call, to, from, box, kind, stream, issue);
    });
}

cudaError_t fill_box(const char* name, const cudaPitchedPtr& to, int value, Box box, cudaStream_t stream,
                     Issue issue) {
    return enter(name, [&](Call& call) {
        if (box.empty()) return;
        if (box.height * box.depth > 1)
            require_room_in_row(call, {address_of(to.ptr), to.pitch}, box.width, "destination's",
                                cudaErrorInvalidValue);
        call.require(box.depth == 1 || box.height <= to.ysize, "fills more rows than a slice has");
        fill(call, {address_of(to.ptr), to.pitch, to.pitch * to.ysize}, value, box, stream, issue);
    });
}

cudaError_t copy_volume(const char* name, const cudaMemcpy3DParms* parameters, cudaStream_t stream,
                        Issue issue) {
    return enter(name, [&](Call& call) {
        const auto [to, from, box] = volume_copy(call, parameters);
        copy(call, to, from, box, parameters->kind, stream, issue);
    });
}

}  // namespace

WARPBOOK_ENTRY cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from,
                                        std::size_t from_pitch, std::size_t width, std::size_t height,
                                        cudaMemcpyKind kind) {
    return copy_rows(__func__, {address_of(to), to_pitch}, {address_of(from), from_pitch}, {width, height},
                     kind, nullptr, Issue::synchronous);
}

WARPBOOK_ENTRY cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                                             std::size_t from_pitch, std::size_t width, std::size_t height,
                                             cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_rows(__func__, {address_of(to), to_pitch}, {address_of(from), from_pitch}, {width, height},
                     kind, stream, Issue::asynchronous);
}

WARPBOOK_ENTRY cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) {
    return copy_volume(__func__, parameters, nullptr, Issue::synchronous);
}

WARPBOOK_ENTRY cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
    return copy_volume(__func__, parameters, stream, Issue::asynchronous);
}

WARPBOOK_ENTRY cudaError_t cudaMemset2D(void* to, std::size_t pitch, int value, std::size_t width,
                                        std::size_t height) {
    return fill_box(__func__, {to, pitch, width, height}, value, {width, height}, nullptr,
                    Issue::synchronous);
}

WARPBOOK_ENTRY cudaError_t cudaMemset2DAsync(void* to, std::size_t pitch, int value, std::size_t width,
                                             std::size_t height, cudaStream_t stream) {
    return fill_box(__func__, {to, pitch, width, height}, value, {width, height}, stream,
                    Issue::asynchronous);
}

WARPBOOK_ENTRY cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
    return fill_box(__func__, to, value, {extent.width, extent.height, extent.depth}, nullptr,
                    Issue::synchronous);
}

WARPBOOK_ENTRY cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                                             cudaStream_t stream) {
    return fill_box(__func__, to, value, {extent.width, extent.height, extent.depth}, stream,
                    Issue::asynchronous);
}

}  // namespace warpbook::simulator::runtime
