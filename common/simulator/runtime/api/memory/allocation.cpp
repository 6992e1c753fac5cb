// Allocating and freeing, on the device and in the host memory that it can reach.
#include "simulator/runtime/memory/allocating.hpp"
#include "simulator/runtime/streams/capture.hpp"
#include "simulator/runtime/streams/scheduling.hpp"

namespace warpbook::simulator::runtime {
namespace {

using machine::Region;

constexpr std::uint64_t pitch_alignment = 512;

Region* allocate(Call& call, void** pointer, Region::Kind kind, __uint128_t bytes) {
    forbid_in_strict_capture(call);
    call.runtime.estimator.host_allocates(static_cast<std::uint64_t>(bytes));
    return allocate_region(call, pointer, kind, bytes);
}

std::size_t allocate_pitched(Call& call, void** pointer, const cudaExtent& extent) {
    const __uint128_t pitch =
        (__uint128_t{extent.width} + pitch_alignment - 1) / pitch_alignment * pitch_alignment;
    const __uint128_t rows = std::min<__uint128_t>(__uint128_t{extent.height} * extent.depth, ~0ULL >> 1);
    Region* region = allocate(call, pointer, Region::Kind::device, pitch * rows);
    if (!region) return 0;
    region->row_bytes = extent.width;
    return region->pitch = static_cast<std::size_t>(pitch);
}

// Freeing waits for whatever can reach the memory, so it cannot pull that from under a kernel. Memory from a
// pool is the exception.
void free_now(Call& call, void* pointer, bool frees_pinned) {
    if (!pointer) return;
    forbid_in_strict_capture(call);
    Runtime& runtime = call.runtime;
    Region& region = to_be_freed(call, pointer, frees_pinned);
    if (runtime.pools.source_of(region)) {
        if (const auto finding = runtime.host_detectors.stream_order.host_frees(region))
            runtime.reporter.report(*finding);
    } else {
        VectorClock users;
        for (int device = 0; device < machine::device_count; ++device) {
            if (device == region.device || device == call.device || region.host_visible() ||
                runtime.devices.settings(device).peers[region.device])
                users.join(runtime.streams.everything_on(device));
        }
        host_wait(call, users);
        runtime.estimator.host_allocates(region.bytes);
    }
    release_region(call, region);
}

}  // namespace

WARPBOOK_ENTRY cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
    return enter(__func__, [&](Call& call) { allocate(call, pointer, Region::Kind::device, bytes); });
}

WARPBOOK_ENTRY cudaError_t cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width,
                                           std::size_t height) {
    return enter(__func__, [&](Call& call) {
        std::size_t& result = call.out(pitch);
        result = allocate_pitched(call, pointer, {width, height, 1});
    });
}

WARPBOOK_ENTRY cudaError_t cudaMalloc3D(cudaPitchedPtr* volume, cudaExtent extent) {
    return enter(__func__, [&](Call& call) {
        cudaPitchedPtr& result = call.out(volume) = {nullptr, 0, extent.width, extent.height};
        result.pitch = allocate_pitched(call, &result.ptr, extent);
    });
}

WARPBOOK_ENTRY cudaError_t cudaMallocManaged(void** pointer, std::size_t bytes, unsigned flags) {
    return enter(__func__, [&](Call& call) {
        call.require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost,
                     "needs the flag cudaMemAttachGlobal or cudaMemAttachHost");
        allocate(call, pointer, Region::Kind::managed, bytes);
    });
}

WARPBOOK_ENTRY cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) {
    return enter(__func__, [&](Call& call) { allocate(call, pointer, Region::Kind::pinned, bytes); });
}

WARPBOOK_ENTRY cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned flags) {
    return enter(__func__, [&](Call& call) {
        constexpr unsigned known = cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
        call.require((flags & ~known) == 0, "was given a flag that it does not know");
        call.runtime.devices.host_flags(allocate(call, pointer, Region::Kind::pinned, bytes)) = flags;
    });
}

WARPBOOK_ENTRY cudaError_t cudaFree(void* pointer) {
    return enter(__func__, [&](Call& call) { free_now(call, pointer, false); });
}

WARPBOOK_ENTRY cudaError_t cudaFreeHost(void* pointer) {
    return enter(__func__, [&](Call& call) { free_now(call, pointer, true); });
}

WARPBOOK_ENTRY cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
    return enter(__func__, [&](Call& call) {
        const std::uint64_t all = call.model().memory_bytes;
        const std::uint64_t used = call.runtime.devices.memory().bytes_in_use(call.device) +
                                   call.runtime.pools.idle_bytes(call.device);
        if (free) *free = all - std::min(used, all);
        if (total) *total = all;
    });
}

}  // namespace warpbook::simulator::runtime
