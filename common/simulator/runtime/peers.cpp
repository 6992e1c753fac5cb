#include "simulator/runtime/peers.hpp"

#include <fmt/format.h>

#include "simulator/wording/host_findings.hpp"

namespace warpbook::simulator::runtime {
namespace {

report::Related created_on(const Call& call, const wording::Creation& creation, int device) {
    return {call.sources().position(creation.stack), fmt::format("created here, on device {}", device)};
}

}  // namespace

std::optional<wording::MissingAccess> missing_access(const Call& call, const machine::Region& region) {
    if (region.device == call.device || region.host_visible()) return std::nullopt;
    if (const Pool* pool = call.runtime.pools.source_of(region)) {
        if (pool->open_to[call.device]) return std::nullopt;
        return wording::MissingAccess::pool_access;
    }
    if (call.device_settings().peers[region.device]) return std::nullopt;
    return wording::MissingAccess::peer_access;
}

std::optional<report::Finding> find_other_devices_memory(const Call& call,
                                                         const detectors::Footprint& footprint) {
    for (const auto& [region, touches] : footprint) {
        const auto missing = missing_access(call, *region);
        if (!missing) continue;
        report::Finding finding =
            wording::explain_other_device(call.sources(), call.name, *region, call.device, *missing);
        finding.where = call.position();
        return finding;
    }
    return std::nullopt;
}

void remark_on_unset_constants(const Call& call, const detectors::Footprint& footprint) {
    const auto& set = call.runtime.registry.variables_set();
    for (const auto& [region, touches] : footprint) {
        if (region->kind != machine::Region::Kind::constant || set.contains(region)) continue;
        for (const machine::Region* other : set) {
            if (other->device == region->device || other->shape.name != region->shape.name) continue;
            call.remark(
                fmt::format("This kernel reads {0} on device {1}, but the program has set {0} only on device "
                            "{2}. Each device has its own copy: call cudaMemcpyToSymbol once for each.",
                            region->shape.name, region->device, other->device));
        }
    }
}

void require_own_stream(const Call& call, const Stream& stream) {
    const int owner = stream.name.device;
    if (owner == call.device) return;
    call.refuse(
        cudaErrorInvalidResourceHandle,
        wording::finding_for_call(
            "api-misuse/other-device-stream", "A stream of another GPU",
            fmt::format("{0} is on device {1}, the current one, but {2} belongs to device {3}. A stream "
                        "stays with the device that was current when it was created, and takes only that "
                        "device's kernels. Call cudaSetDevice({3}) first, or use a stream of device {1}.",
                        call.name, call.device, wording::stream_name(call.sources(), stream.name), owner),
            {created_on(call, stream.name.creation, owner)}));
}

void require_same_device(const Call& call, const Event& event, const Stream& stream) {
    if (event.device == stream.name.device) return;
    call.refuse(
        cudaErrorInvalidResourceHandle,
        wording::finding_for_call(
            "api-misuse/other-device-event", "An event of another GPU",
            fmt::format("The event belongs to device {0}, and {1} to device {2}. An event can be recorded "
                        "only on the device that was current when it was created: create one after "
                        "cudaSetDevice({2}). Any device's stream may wait for it.",
                        event.device, wording::stream_name(call.sources(), stream.name), stream.name.device),
            {created_on(call, event.creation, event.device)}));
}

void require_same_device(const Call& call, const Event& start, const Event& stop) {
    if (start.device == stop.device) return;
    call.refuse(
        cudaErrorInvalidResourceHandle,
        wording::finding_for_call(
            "api-misuse/events-of-two-devices", "Events of two GPUs",
            fmt::format(
                "The start event belongs to device {} and the stop event to device {}, and each device has "
                "its own clock. Time each with its own pair, or both with the host's clock.",
                start.device, stop.device),
            {created_on(call, start.creation, start.device), created_on(call, stop.creation, stop.device)}));
}

}  // namespace warpbook::simulator::runtime
