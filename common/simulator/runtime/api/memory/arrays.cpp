// Allocating CUDA arrays, and copying to and from them.
#include "simulator/runtime/memory/copy_checks.hpp"

namespace warpbook::simulator::runtime {
namespace {

// One side of a copy: an array and a corner in it, or else memory and its pitch.
struct CopySide {
    static CopySide in_array(cudaArray_const_t array, std::size_t x, std::size_t y) {
        return {true, array, {x, y, 0}};
    }
    static CopySide in_memory(const void* start, std::size_t pitch) { return {false, start, {}, pitch}; }

    Placement place(const Call& call, const Box& box, std::string_view side) const {
        if (is_array) return call.runtime.arrays.find(call, start).place(call, corner, box);
        require_room_in_row(call, {address_of(start), pitch}, box.height > 1 ? box.width : 0, side,
                            cudaErrorInvalidPitchValue);
        return {address_of(start), pitch};
    }

    bool is_array;
    const void* start;
    cudaPos corner{};
    std::size_t pitch = 0;
};

void require_array_direction(const Call& call, const CopySide& to, const CopySide& from,
                             cudaMemcpyKind kind) {
    const bool writes_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyDeviceToHost;
    const bool reads_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyHostToDevice;
    call.require(
        !(to.is_array && writes_host) && !(from.is_array && reads_host), "api-misuse/copy-direction",
        "was given a direction that takes the array for the host's memory. An array is always on the device",
        cudaErrorInvalidMemcpyDirection);
}

cudaError_t copy_rectangle(const char* name, CopySide to, CopySide from, Box box, cudaMemcpyKind kind,
                           std::optional<cudaStream_t> stream = {}) {
    return enter(name, [&](Call& call) {
        if (box.empty()) return;
        require_array_direction(call, to, from, kind);
        const Placement destination = to.place(call, box, "destination's");
        copy(call, destination, from.place(call, box, "source's"), box, kind, stream.value_or(nullptr),
             stream ? Issue::asynchronous : Issue::synchronous);
    });
}

// The bytes go on from one row of the array into the next.
cudaError_t copy_run(const char* name, CopySide to, CopySide from, std::size_t bytes, cudaMemcpyKind kind,
                     std::optional<cudaStream_t> stream = {}) {
    return enter(name, [&](Call& call) {
        require_array_direction(call, to, from, kind);
        const auto start_of = [&](const CopySide& side) {
            return Placement{side.place(call, {0}, "").address};
        };
        copy(call, start_of(to), start_of(from), {bytes}, kind, stream.value_or(nullptr),
             stream ? Issue::asynchronous : Issue::synchronous);
    });
}

}  // namespace

WARPBOOK_ENTRY cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                           cudaChannelFormatKind kind) {
    return {x, y, z, w, kind};
}

WARPBOOK_ENTRY cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                                           std::size_t width, std::size_t height, unsigned flags) {
    return enter(__func__, [&](Call& call) {
        cudaArray_t& result = call.out(array);
        result =
            static_cast<cudaArray_t>(call.runtime.arrays.allocate(call, format, {width, height, 0}, flags));
    });
}

WARPBOOK_ENTRY cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                                             cudaExtent extent, unsigned flags) {
    return enter(__func__, [&](Call& call) {
        cudaArray_t& result = call.out(array);
        result = static_cast<cudaArray_t>(call.runtime.arrays.allocate(call, format, extent, flags));
    });
}

WARPBOOK_ENTRY cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* array,
                                                    const cudaChannelFormatDesc* format, cudaExtent extent,
                                                    unsigned levels, unsigned flags) {
    return enter(__func__, [&](Call& call) {
        cudaMipmappedArray_t& result = call.out(array);
        result = static_cast<cudaMipmappedArray_t>(call.runtime.arrays.allocate(
            call, format, extent, flags, static_cast<int>(std::clamp(levels, 1U, 64U))));
    });
}

WARPBOOK_ENTRY cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array,
                                                      cudaMipmappedArray_const_t mipmapped, unsigned level) {
    return enter(__func__, [&](Call& call) {
        call.require(std::cmp_less(level, call.runtime.arrays.find(call, mipmapped, true).levels),
                     "was given a level that the array does not have");
        call.out(array) = static_cast<cudaArray_t>(CudaArrays::level_of(mipmapped, level));
    });
}

WARPBOOK_ENTRY cudaError_t cudaFreeArray(cudaArray_t array) {
    return enter(__func__, [&](Call& call) { call.runtime.arrays.release(call, array, false); });
}

WARPBOOK_ENTRY cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t array) {
    return enter(__func__, [&](Call& call) { call.runtime.arrays.release(call, array, true); });
}

WARPBOOK_ENTRY cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent,
                                            unsigned* flags, cudaArray_t handle) {
    return enter(__func__, [&](Call& call) {
        const CudaArray& array = call.runtime.arrays.find(call, handle);
        if (format) *format = array.description;
        if (extent) *extent = array.extent;
        if (flags) *flags = array.flags;
    });
}

WARPBOOK_ENTRY cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
    return enter(__func__,
                 [&](Call& call) { call.out(format) = call.runtime.arrays.find(call, array).description; });
}

WARPBOOK_ENTRY cudaError_t cudaMemcpy2DToArray(cudaArray_t to, std::size_t x, std::size_t y, const void* from,
                                               std::size_t pitch, std::size_t width, std::size_t height,
                                               cudaMemcpyKind kind) {
    return copy_rectangle(__func__, CopySide::in_array(to, x, y), CopySide::in_memory(from, pitch),
                          {width, height}, kind);
}

WARPBOOK_ENTRY cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, std::size_t x, std::size_t y,
                                                    const void* from, std::size_t pitch, std::size_t width,
                                                    std::size_t height, cudaMemcpyKind kind,
                                                    cudaStream_t stream) {
    return copy_rectangle(__func__, CopySide::in_array(to, x, y), CopySide::in_memory(from, pitch),
                          {width, height}, kind, stream);
}

WARPBOOK_ENTRY cudaError_t cudaMemcpy2DFromArray(void* to, std::size_t pitch, cudaArray_const_t from,
                                                 std::size_t x, std::size_t y, std::size_t width,
                                                 std::size_t height, cudaMemcpyKind kind) {
    return copy_rectangle(__func__, CopySide::in_memory(to, pitch), CopySide::in_array(from, x, y),
                          {width, height}, kind);
}

WARPBOOK_ENTRY cudaError_t cudaMemcpy2DFromArrayAsync(void* to, std::size_t pitch, cudaArray_const_t from,
                                                      std::size_t x, std::size_t y, std::size_t width,
                                                      std::size_t height, cudaMemcpyKind kind,
                                                      cudaStream_t stream) {
    return copy_rectangle(__func__, CopySide::in_memory(to, pitch), CopySide::in_array(from, x, y),
                          {width, height}, kind, stream);
}

WARPBOOK_ENTRY cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, std::size_t to_x, std::size_t to_y,
                                                    cudaArray_const_t from, std::size_t x, std::size_t y,
                                                    std::size_t width, std::size_t height,
                                                    cudaMemcpyKind kind) {
    return copy_rectangle(__func__, CopySide::in_array(to, to_x, to_y), CopySide::in_array(from, x, y),
                          {width, height}, kind);
}

WARPBOOK_ENTRY cudaError_t cudaMemcpyToArray(cudaArray_t to, std::size_t x, std::size_t y, const void* from,
                                             std::size_t bytes, cudaMemcpyKind kind) {
    return copy_run(__func__, CopySide::in_array(to, x, y), CopySide::in_memory(from, 0), bytes, kind);
}

WARPBOOK_ENTRY cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, std::size_t x, std::size_t y,
                                                  const void* from, std::size_t bytes, cudaMemcpyKind kind,
                                                  cudaStream_t stream) {
    return copy_run(__func__, CopySide::in_array(to, x, y), CopySide::in_memory(from, 0), bytes, kind,
                    stream);
}

WARPBOOK_ENTRY cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, std::size_t x, std::size_t y,
                                               std::size_t bytes, cudaMemcpyKind kind) {
    return copy_run(__func__, CopySide::in_memory(to, 0), CopySide::in_array(from, x, y), bytes, kind);
}

WARPBOOK_ENTRY cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, std::size_t x,
                                                    std::size_t y, std::size_t bytes, cudaMemcpyKind kind,
                                                    cudaStream_t stream) {
    return copy_run(__func__, CopySide::in_memory(to, 0), CopySide::in_array(from, x, y), bytes, kind,
                    stream);
}

}  // namespace warpbook::simulator::runtime
