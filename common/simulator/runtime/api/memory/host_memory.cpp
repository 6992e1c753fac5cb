// Registered, mapped and managed memory, and what a pointer points to.
#include "simulator/machine/memory/addresses.hpp"
#include "simulator/runtime/call.hpp"
#include "simulator/runtime/streams/scheduling.hpp"

namespace warpbook::simulator::runtime {
namespace {

using machine::Region;

Region* live_region(const Call& call, const void* pointer) {
    Region* region = call.region_near(address_of(pointer));
    return region && region->holds(address_of(pointer), 1) ? region : nullptr;
}

const Region& pinned_region(const Call& call, const void* pointer) {
    const Region* region = live_region(call, pointer);
    call.require(region && region->host_visible(), "api-misuse/not-pinned-memory",
                 "needs memory from cudaHostAlloc, cudaMallocHost or cudaHostRegister");
    return *region;
}

void require_managed(const Call& call, const void* pointer, std::size_t bytes) {
    const Region* region = live_region(call, pointer);
    call.require(region && region->kind == Region::Kind::managed, "api-misuse/not-managed-memory",
                 "works only on managed memory");
    call.require(bytes > 0, "needs at least one byte");
    call.require(region->holds(address_of(pointer), bytes), "was given more bytes than the allocation has");
}

// The simulator's managed memory is everywhere at once, so moving it only takes time.
cudaError_t prefetch(const void* pointer, std::size_t bytes, int device, cudaStream_t stream) {
    return enter("cudaMemPrefetchAsync", [&](Call& call) {
        require_managed(call, pointer, bytes);
        if (device != cudaCpuDeviceId) call.require_device(device);
        call.transfer =
            device == cudaCpuDeviceId ? CallCount::Transfer::to_host : CallCount::Transfer::to_device;
        call.bytes = bytes;
        const auto run = [region = live_region(call, pointer), bytes, device](Call& running) {
            return Effect{.duration =
                              running.runtime.estimator.prefetch(*region, bytes, device != cudaCpuDeviceId)};
        };
        submit(call, call.stream(stream), {call.name, run, Step::Kind::marker});
    });
}

cudaError_t advise(const void* pointer, std::size_t bytes) {
    return enter("cudaMemAdvise", [&](Call& call) { require_managed(call, pointer, bytes); });
}

int device_at(cudaMemLocation location) {
    return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
}

}  // namespace

WARPBOOK_ENTRY cudaError_t cudaHostRegister(void* pointer, std::size_t bytes, unsigned flags) {
    return enter(__func__, [&](Call& call) {
        constexpr unsigned known = cudaHostRegisterPortable | cudaHostRegisterMapped |
                                   cudaHostRegisterIoMemory | cudaHostRegisterReadOnly;
        machine::Memory& memory = call.runtime.devices.memory();
        const std::uint64_t start = address_of(pointer);
        call.require(pointer && bytes > 0 && (flags & ~known) == 0,
                     "needs a pointer, at least one byte, and flags that it knows");
        const Region* own = memory.near(start);
        call.require(!machine::addresses::is_device(start) && (!own || own->kind == Region::Kind::registered),
                     "is for ordinary host memory, not CUDA's own");
        for (const Region& other : memory.regions()) {
            const bool overlaps =
                !other.freed && other.address < start + bytes && start < other.address + other.bytes;
            if (overlaps) call.fail(cudaErrorHostMemoryAlreadyRegistered);
        }
        Region& region = memory.register_host(pointer, call.bytes = bytes);
        region.allocated_at = call.stack;
        call.runtime.devices.host_flags(&region) = flags;
    });
}

WARPBOOK_ENTRY cudaError_t cudaHostUnregister(void* pointer) {
    return enter(__func__, [&](Call& call) {
        Region* region = call.region_near(address_of(pointer));
        call.require(region != nullptr, "was given memory that is not registered",
                     cudaErrorHostMemoryNotRegistered);
        call.require(region->kind == Region::Kind::registered && region->allocation == address_of(pointer),
                     "needs the very pointer that cudaHostRegister was given");
        host_wait(call, call.runtime.streams.everything());
        call.runtime.devices.memory().release(*region);
    });
}

WARPBOOK_ENTRY cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* pointer, unsigned flags) {
    return enter(__func__, [&](Call& call) {
        call.require(flags == 0, "needs 0 for its flags");
        pinned_region(call, pointer);
        call.out(device_pointer) = pointer;
    });
}

WARPBOOK_ENTRY cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
    return enter(__func__, [&](Call& call) {
        call.out(flags) =
            call.runtime.devices.host_flags(&pinned_region(call, pointer)) | cudaHostAllocMapped;
    });
}

WARPBOOK_ENTRY cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
    return enter(__func__, [&](Call& call) {
        const Region* region = live_region(call, pointer);
        cudaPointerAttributes& out = call.out(attributes) = {};
        out.device = region ? region->device : cudaInvalidDeviceId;
        out.devicePointer = region ? const_cast<void*>(pointer) : nullptr;
        out.hostPointer = !region || region->host_visible() ? const_cast<void*>(pointer) : nullptr;
        if (!region) return;
        out.type = region->kind == Region::Kind::managed ? cudaMemoryTypeManaged
                   : region->host_visible()              ? cudaMemoryTypeHost
                                                         : cudaMemoryTypeDevice;
    });
}

WARPBOOK_ENTRY cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, std::size_t,
                                                    unsigned) {
    return enter(__func__, [&](Call& call) {
        call.stream(stream);
        require_managed(call, pointer, 1);
    });
}

// CUDA 13 gave the plain names the signatures that were _v2 before.
#if CUDART_VERSION >= 13000
WARPBOOK_ENTRY cudaError_t cudaMemPrefetchAsync(const void* pointer, std::size_t bytes,
                                                cudaMemLocation location, unsigned, cudaStream_t stream) {
    return prefetch(pointer, bytes, device_at(location), stream);
}

WARPBOOK_ENTRY cudaError_t cudaMemAdvise(const void* pointer, std::size_t bytes, cudaMemoryAdvise,
                                         cudaMemLocation) {
    return advise(pointer, bytes);
}
#else
WARPBOOK_ENTRY cudaError_t cudaMemPrefetchAsync(const void* pointer, std::size_t bytes, int device,
                                                cudaStream_t stream) {
    return prefetch(pointer, bytes, device, stream);
}

WARPBOOK_ENTRY cudaError_t cudaMemPrefetchAsync_v2(const void* pointer, std::size_t bytes,
                                                   cudaMemLocation location, unsigned, cudaStream_t stream) {
    return prefetch(pointer, bytes, device_at(location), stream);
}

WARPBOOK_ENTRY cudaError_t cudaMemAdvise(const void* pointer, std::size_t bytes, cudaMemoryAdvise, int) {
    return advise(pointer, bytes);
}

WARPBOOK_ENTRY cudaError_t cudaMemAdvise_v2(const void* pointer, std::size_t bytes, cudaMemoryAdvise,
                                            cudaMemLocation) {
    return advise(pointer, bytes);
}
#endif

}  // namespace warpbook::simulator::runtime
