// Allocations, copies and fills.
#include "simulator/libraries/driver/driver.hpp"
#include "simulator/runtime/memory/copy_checks.hpp"

namespace warpbook::simulator::libraries::driver {
namespace {

using runtime::Issue;

// It has a stream only if it is asynchronous.
using MaybeStream = std::optional<CUstream>;

CUresult copy_bytes(const char* name, std::uint64_t to, std::uint64_t from, std::size_t bytes,
                    cudaMemcpyKind kind, MaybeStream stream = {}) {
    return enter(name, [&](Call& call) {
        runtime::copy(call, {to}, {from}, {bytes}, kind, stream.value_or(nullptr),
                      stream ? Issue::asynchronous : Issue::synchronous);
    });
}

template <class Value>
CUresult fill_values(const char* name, CUdeviceptr to, Value value, std::size_t count,
                     MaybeStream stream = {}) {
    return enter(name, [&](Call& call) {
        call.require(to % sizeof value == 0, "misaligned/address",
                     "needs an address that is a multiple of the value's size");
        if (count == 0) return;
        const runtime::Box box{std::min<std::size_t>(count, INT64_MAX / 8) * sizeof value};
        runtime::submit_transfer(
            call, call.stream(stream.value_or(nullptr)),
            runtime::prepare_fill(call, {to}, value, box, stream ? Issue::asynchronous : Issue::synchronous,
                                  sizeof value));
    });
}

struct Side {
    CUmemorytype type;
    const void* host;
    CUdeviceptr device;
    CUarray array;
    cudaPos corner;
    std::size_t pitch;
    std::size_t height;

    runtime::Placement place(const Call& call, const runtime::Box& box, std::string_view side) const {
        if (type == CU_MEMORYTYPE_ARRAY)
            return call.runtime.arrays.find(call, array).place(call, corner, box);
        const std::uint64_t start = type == CU_MEMORYTYPE_HOST ? runtime::address_of(host) : device;
        if (box.height * box.depth > 1)
            runtime::require_room_in_row(call, {start, pitch}, box.width, side, cudaErrorInvalidValue);
        return {start + (corner.z * height + corner.y) * pitch + corner.x, pitch, pitch * height};
    }
};

template <class Parameters>
CUresult copy_box(const char* name, const Parameters* given, MaybeStream stream = {}) {
    return enter(name, [&](Call& call) {
        call.require(given != nullptr, "was given no parameters");
        const Parameters& in = *given;
        Side from{in.srcMemoryType, in.srcHost, in.srcDevice, in.srcArray, {in.srcXInBytes, in.srcY, 0},
                  in.srcPitch,      0};
        Side to{in.dstMemoryType, in.dstHost, in.dstDevice, in.dstArray, {in.dstXInBytes, in.dstY, 0},
                in.dstPitch,      0};
        runtime::Box box{in.WidthInBytes, in.Height};
        if constexpr (std::is_same_v<Parameters, CUDA_MEMCPY3D>) {
            std::tie(from.corner.z, from.height, to.corner.z, to.height, box.depth) =
                std::tie(in.srcZ, in.srcHeight, in.dstZ, in.dstHeight, in.Depth);
        }
        if (box.empty()) return;
        const runtime::Placement destination = to.place(call, box, "destination's");
        runtime::copy(call, destination, from.place(call, box, "source's"), box, cudaMemcpyDefault,
                      stream.value_or(nullptr), stream ? Issue::asynchronous : Issue::synchronous);
    });
}

// Asking about a pointer that is none of CUDA's is no mistake.
const machine::Region& allocation_at(const Call& call, CUdeviceptr address, CUresult otherwise) {
    const machine::Region* region = call.region_near(address);
    if (!region || !region->holds(address, 1)) call.fail(as_runtimes(otherwise));
    return *region;
}

}  // namespace

WARPBOOK_ENTRY CUresult cuMemAlloc(CUdeviceptr* address, std::size_t bytes) {
    return enter("cuMemAlloc", [&](Call& call) {
        call.require(bytes > 0, "cannot allocate 0 bytes");
        pass_on(call, cudaMalloc(Recast{address}, bytes));
    });
}

WARPBOOK_ENTRY CUresult cuMemAllocPitch(CUdeviceptr* address, std::size_t* pitch, std::size_t width,
                                        std::size_t height, unsigned element_bytes) {
    return enter("cuMemAllocPitch", [&](Call& call) {
        call.require(element_bytes == 4 || element_bytes == 8 || element_bytes == 16,
                     "needs 4, 8 or 16 for the size of an element");
        pass_on(call, cudaMallocPitch(Recast{address}, pitch, width, height));
    });
}

WARPBOOK_ENTRY CUresult cuMemGetAddressRange(CUdeviceptr* start, std::size_t* bytes, CUdeviceptr address) {
    return enter("cuMemGetAddressRange", [&](Call& call) {
        const machine::Region& region = allocation_at(call, address, CUDA_ERROR_NOT_FOUND);
        if (start) *start = region.allocation;
        if (bytes) *bytes = region.allocation_bytes;
    });
}

WARPBOOK_ENTRY CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute,
                                              CUdeviceptr address) {
    const auto body = [&](Call& call) {
        const machine::Region& region = allocation_at(call, address, CUDA_ERROR_INVALID_VALUE);
        const auto give = [&](auto answer) { call.out(static_cast<decltype(answer)*>(value)) = answer; };
        const bool is_managed = region.kind == machine::Region::Kind::managed;
        switch (attribute) {
            case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
                return give(region.host_visible() && !is_managed ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
            case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: return give(address);
            case CU_POINTER_ATTRIBUTE_HOST_POINTER:
                return region.host_visible() ? give(address) : call.fail(cudaErrorInvalidValue);
            case CU_POINTER_ATTRIBUTE_IS_MANAGED: return give(is_managed ? 1U : 0U);
            case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: return give(region.device);
            case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: return give(region.allocation);
            case CU_POINTER_ATTRIBUTE_RANGE_SIZE: return give(region.allocation_bytes);
            default: call.unsupported("this attribute of a pointer");
        }
    };
    return enter(__func__, body, Needs::initialisation);
}

WARPBOOK_ENTRY CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, std::size_t bytes) {
    return copy_bytes("cuMemcpy", to, from, bytes, cudaMemcpyDefault);
}

WARPBOOK_ENTRY CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, std::size_t bytes, CUstream stream) {
    return copy_bytes("cuMemcpyAsync", to, from, bytes, cudaMemcpyDefault, stream);
}

WARPBOOK_ENTRY CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, std::size_t bytes) {
    return copy_bytes("cuMemcpyHtoD", to, runtime::address_of(from), bytes, cudaMemcpyHostToDevice);
}

WARPBOOK_ENTRY CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, std::size_t bytes,
                                          CUstream stream) {
    return copy_bytes("cuMemcpyHtoDAsync", to, runtime::address_of(from), bytes, cudaMemcpyHostToDevice,
                      stream);
}

WARPBOOK_ENTRY CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, std::size_t bytes) {
    return copy_bytes("cuMemcpyDtoH", runtime::address_of(to), from, bytes, cudaMemcpyDeviceToHost);
}

WARPBOOK_ENTRY CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, std::size_t bytes, CUstream stream) {
    return copy_bytes("cuMemcpyDtoHAsync", runtime::address_of(to), from, bytes, cudaMemcpyDeviceToHost,
                      stream);
}

WARPBOOK_ENTRY CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, std::size_t bytes) {
    return copy_bytes("cuMemcpyDtoD", to, from, bytes, cudaMemcpyDeviceToDevice);
}

WARPBOOK_ENTRY CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, std::size_t bytes,
                                          CUstream stream) {
    return copy_bytes("cuMemcpyDtoDAsync", to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

WARPBOOK_ENTRY CUresult cuMemcpy2D(const CUDA_MEMCPY2D* parameters) {
    return copy_box("cuMemcpy2D", parameters);
}

WARPBOOK_ENTRY CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D* parameters) {
    return copy_box("cuMemcpy2DUnaligned", parameters);
}

WARPBOOK_ENTRY CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* parameters, CUstream stream) {
    return copy_box("cuMemcpy2DAsync", parameters, stream);
}

WARPBOOK_ENTRY CUresult cuMemcpy3D(const CUDA_MEMCPY3D* parameters) {
    return copy_box("cuMemcpy3D", parameters);
}

WARPBOOK_ENTRY CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* parameters, CUstream stream) {
    return copy_box("cuMemcpy3DAsync", parameters, stream);
}

WARPBOOK_ENTRY CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, std::size_t count) {
    return fill_values("cuMemsetD8", to, value, count);
}

WARPBOOK_ENTRY CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, std::size_t count,
                                        CUstream stream) {
    return fill_values("cuMemsetD8Async", to, value, count, stream);
}

WARPBOOK_ENTRY CUresult cuMemsetD16(CUdeviceptr to, unsigned short value, std::size_t count) {
    return fill_values("cuMemsetD16", to, value, count);
}

WARPBOOK_ENTRY CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, std::size_t count,
                                         CUstream stream) {
    return fill_values("cuMemsetD16Async", to, value, count, stream);
}

WARPBOOK_ENTRY CUresult cuMemsetD32(CUdeviceptr to, unsigned value, std::size_t count) {
    return fill_values("cuMemsetD32", to, value, count);
}

WARPBOOK_ENTRY CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, std::size_t count, CUstream stream) {
    return fill_values("cuMemsetD32Async", to, value, count, stream);
}

WARPBOOK_AS_RUNTIME(cuMemFree, cudaFree, initialisation);
WARPBOOK_AS_RUNTIME(cuMemGetInfo, cudaMemGetInfo, context);
WARPBOOK_AS_RUNTIME(cuMemAllocManaged, cudaMallocManaged, context);
WARPBOOK_AS_RUNTIME(cuMemAllocHost, cudaMallocHost, context);
WARPBOOK_AS_RUNTIME(cuMemHostAlloc, cudaHostAlloc, context);
WARPBOOK_AS_RUNTIME(cuMemFreeHost, cudaFreeHost, initialisation);
WARPBOOK_AS_RUNTIME(cuMemHostRegister, cudaHostRegister, context);
WARPBOOK_AS_RUNTIME(cuMemHostUnregister, cudaHostUnregister, initialisation);
WARPBOOK_AS_RUNTIME(cuMemHostGetDevicePointer, cudaHostGetDevicePointer, context);
WARPBOOK_AS_RUNTIME(cuMemHostGetFlags, cudaHostGetFlags, context);
WARPBOOK_AS_RUNTIME(cuMemAllocAsync, cudaMallocAsync, context);
WARPBOOK_AS_RUNTIME(cuMemFreeAsync, cudaFreeAsync, context);

}  // namespace warpbook::simulator::libraries::driver
