// Letting one device reach another's memory, and copying between the two.
#include <fmt/format.h>

#include <utility>

#include "simulator/runtime/memory/copy_checks.hpp"

namespace warpbook::simulator::runtime {
namespace {

void require_owner(const Call& call, std::uint64_t address, int device, std::string_view role) {
    call.require_device(device);
    const machine::Region* region = call.region_near(address);
    if (!region || region->host_visible() || region->device == device) return;
    const wording::Buffer buffer(call.sources(), *region);
    call.report(wording::finding_for_call(
        "api-misuse/peer-copy-devices", "The copy's devices do not fit its pointers",
        fmt::format("{} says that its {} is on device {}, but {} is on device {}. The destination comes "
                    "first, and each pointer is followed by its own device.\nThe result is undefined, "
                    "although a GPU may let it pass.",
                    call.name, role, device, buffer.name(), region->device),
        buffer.history()));
}

void copy_between(Call& call, const VolumeCopy& volume, int to_device, int from_device, cudaStream_t stream,
                  Issue issue) {
    require_owner(call, volume.to.address, to_device, "destination");
    require_owner(call, volume.from.address, from_device, "source");
    copy(call, volume.to, volume.from, volume.box, cudaMemcpyDeviceToDevice, stream, issue);
}

cudaError_t copy_volume_between(const char* name, const cudaMemcpy3DPeerParms* peer, cudaStream_t stream,
                                Issue issue) {
    return enter(name, [&](Call& call) {
        call.require(peer != nullptr, "was given no parameters");
        const cudaMemcpy3DParms plain{peer->srcArray, peer->srcPos, peer->srcPtr, peer->dstArray,
                                      peer->dstPos,   peer->dstPtr, peer->extent, cudaMemcpyDeviceToDevice};
        copy_between(call, volume_copy(call, &plain), peer->dstDevice, peer->srcDevice, stream, issue);
    });
}

}  // namespace

WARPBOOK_ENTRY cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
    const auto body = [&](Call& call) {
        call.require_device(device);
        call.require_device(peer);
        call.out(can) = device != peer ? 1 : 0;
    };
    return enter(__func__, body, Needs::nothing);
}

WARPBOOK_ENTRY cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int device,
                                                     int peer) {
    return enter(__func__, [&](Call& call) {
        call.require_device(device);
        call.require_device(peer);
        if (device == peer) call.fail(cudaErrorInvalidDevice);
        call.out(value) =
            attribute == cudaDevP2PAttrAccessSupported || attribute == cudaDevP2PAttrNativeAtomicSupported
                ? 1
                : 0;
    });
}

// Programs commonly try these and look at the error, so one that was not needed is no finding.
WARPBOOK_ENTRY cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
    return enter(__func__, [&](Call& call) {
        call.require_device(peer);
        call.require(flags == 0, "needs 0 for its flags");
        if (peer == call.device) call.fail(cudaErrorPeerAccessUnsupported);
        if (std::exchange(call.device_settings().peers[peer], true))
            call.fail(cudaErrorPeerAccessAlreadyEnabled);
    });
}

WARPBOOK_ENTRY cudaError_t cudaDeviceDisablePeerAccess(int peer) {
    return enter(__func__, [&](Call& call) {
        call.require_device(peer);
        if (!std::exchange(call.device_settings().peers[peer], false))
            call.fail(cudaErrorPeerAccessNotEnabled);
    });
}

WARPBOOK_ENTRY cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                                          std::size_t bytes) {
    return enter(__func__, [&](Call& call) {
        copy_between(call, {{address_of(to)}, {address_of(from)}, {bytes}}, to_device, from_device, nullptr,
                     Issue::synchronous);
    });
}

WARPBOOK_ENTRY cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                               std::size_t bytes, cudaStream_t stream) {
    return enter(__func__, [&](Call& call) {
        copy_between(call, {{address_of(to)}, {address_of(from)}, {bytes}}, to_device, from_device, stream,
                     Issue::asynchronous);
    });
}

WARPBOOK_ENTRY cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* parameters) {
    return copy_volume_between(__func__, parameters, nullptr, Issue::synchronous);
}

WARPBOOK_ENTRY cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* parameters,
                                                 cudaStream_t stream) {
    return copy_volume_between(__func__, parameters, stream, Issue::asynchronous);
}

}  // namespace warpbook::simulator::runtime
