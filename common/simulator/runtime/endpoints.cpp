#include "simulator/runtime/endpoints.hpp"

#include <fmt/format.h>

#include "base/words.hpp"
#include "simulator/machine/addresses.hpp"
#include "simulator/wording/order_wording.hpp"

namespace warpbook::simulator::runtime {
namespace {

using machine::Region;
using machine::addresses::is_device;
using report::Kind;

constexpr std::uint64_t first_page_end = 4096;
constexpr const char* kind_names[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                      "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};

bool is_pageable(const Call& call, std::uint64_t address) {
    return !is_device(address) && !call.runtime.device.memory.near(address);
}

void require_not_null(const Call& call, std::uint64_t address, std::string_view role) {
    call.require(address >= first_page_end,
                 fmt::format("was given a null pointer as its {}. Was it ever given "
                             "memory, and did that call succeed? Check that first",
                             role));
}

std::string symbol_advice(const Call& call, std::uint64_t address) {
    if (!call.runtime.registry.is_variable(reinterpret_cast<const void*>(address))) return {};
    return " On the host, the name of a __device__ or __constant__ variable is not its address: use "
           "cudaMemcpyToSymbol, cudaMemcpyFromSymbol or cudaGetSymbolAddress.";
}

// From the box's first byte to just past its last.
std::uint64_t reach(const Placement& placement, const Box& box) {
    const __uint128_t bytes = __uint128_t{box.depth - 1} * placement.slice_pitch +
                              __uint128_t{box.height - 1} * placement.pitch + box.width;
    return bytes >> 63 != 0 ? ~0ULL >> 1 : static_cast<std::uint64_t>(bytes);
}

// `pitch` is the allocation's own, if it has one.
report::Finding explain_overrun(const Call& call, const Placement& placement, const Box& box,
                                Direction direction, const HostBuffer& buffer, const std::string& name,
                                std::uint64_t pitch) {
    const bool reads = direction == Direction::load;
    const auto offset = static_cast<std::int64_t>(placement.address - buffer.address);
    std::string amount = counted(reach(placement, box), "byte");
    if (box.height * box.depth > 1) {
        amount = fmt::format("{} of {}, {} bytes apart ({} from first to last),",
                             counted(box.height * box.depth, "row"), counted(box.width, "byte"),
                             grouped(placement.pitch), amount);
    }
    std::string message = fmt::format("{} {} {} {} {}", call.name, reads ? "reads" : "writes", amount,
                                      reads ? "from" : "to", name);
    if (offset != 0) message += fmt::format(", starting at byte {}", grouped(offset));
    message += fmt::format(", but {} has only {}", name, counted(buffer.bytes, "byte"));
    if (buffer.shape.element_bytes > 1)
        message += fmt::format(" ({})", counted(buffer.bytes / buffer.shape.element_bytes, "element"));
    message += ".";
    if (box.height > 1 && pitch != 0 && placement.pitch == pitch) {
        message += fmt::format(" That is room for {}. The width comes before the height.",
                               counted((buffer.bytes + pitch - 1) / pitch, "row"));
    } else if (box.height > 1 && placement.pitch != pitch && placement.pitch != box.width) {
        message += pitch != 0 ? fmt::format(" Its own pitch is {} bytes.", grouped(pitch))
                              : " Each side has its own pitch: for an array without padding, that is the "
                                "width of a row in bytes.";
    }
    return {Kind::out_of_bounds, reads ? "Out-of-bounds read" : "Out-of-bounds write", {}, message};
}

}  // namespace

void check_direction(const Call& call, std::uint64_t to, std::uint64_t from, cudaMemcpyKind kind) {
    call.require(static_cast<unsigned>(kind) <= cudaMemcpyDefault,
                 "was given a direction that is no cudaMemcpyKind", cudaErrorInvalidMemcpyDirection);
    require_not_null(call, to, "destination");
    require_not_null(call, from, "source");
    if (kind == cudaMemcpyDefault) return;
    const bool says_to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
    const bool says_from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
    const bool refused =
        (says_to_device && is_pageable(call, to)) || (says_from_device && is_pageable(call, from));
    if (!refused && (says_to_device || !is_device(to)) && (says_from_device || !is_device(from))) return;

    const auto side = [](std::uint64_t address) {
        return is_device(address) ? "on the device" : "on the host";
    };
    report::Finding finding{Kind::api_misuse,
                            "The copy's direction does not fit its pointers",
                            {},
                            fmt::format("{} says {}, but its destination is {} and its source is {}.",
                                        call.name, kind_names[kind], side(to), side(from))};
    const std::string advice = symbol_advice(call, to) + symbol_advice(call, from);
    if (!advice.empty()) {
        finding.message += advice;
    } else if (is_device(to) != is_device(from) && says_to_device != says_from_device) {
        finding.message += fmt::format(" The destination comes first: swap the two pointers, or say {}.",
                                       kind_names[is_device(to) ? 1 : 2]);
    } else if (!is_device(to) && !is_device(from)) {
        finding.message +=
            " A device pointer is one that cudaMalloc filled in; its address, &pointer, is on the host.";
    }
    if (refused) call.refuse(cudaErrorInvalidValue, finding);
    finding.message += "\nThe result is undefined, although a GPU may let it pass.";
    call.report(finding);
}

void require_reachable(const Call& call, std::uint64_t address) {
    require_not_null(call, address, "destination");
    if (!is_pageable(call, address)) return;
    call.refuse(cudaErrorInvalidValue,
                {Kind::host_pointer,
                 "Host pointer where device memory is needed",
                 {},
                 fmt::format("{} works on the GPU's memory, but this pointer is to the host's.{}", call.name,
                             symbol_advice(call, address))});
}

const Region* resolve_endpoint(const Call& call, const Placement& placement, const Box& box,
                               Direction direction) {
    const std::uint64_t bytes = reach(placement, box);
    const Region* region = call.runtime.device.memory.near(placement.address);
    if (!region) {
        call.require(placement.address < machine::addresses::device_start,
                     "was given a pointer that is nowhere near any allocation");
        const auto buffer = call.runtime.host_watch.buffer_at(placement.address);
        if (!buffer || bytes <= buffer->address + buffer->bytes - placement.address) return nullptr;
        report::Finding finding =
            explain_overrun(call, placement, box, direction, *buffer,
                            buffer->shape.name.empty() ? "the host's buffer" : buffer->shape.name, 0);
        finding.message += "\nCUDA cannot tell, and would run over whatever lies there.";
        call.report(finding);
        call.fail(cudaErrorInvalidValue);
    }
    if (region->holds(placement.address, bytes)) return region;
    const detectors::Buffer buffer(call.runtime.sources, *region);
    report::Finding finding{Kind::use_after_free,
                            "Use after free",
                            {},
                            fmt::format("{} was given {}, which had already been freed.{}", call.name,
                                        buffer.name(), detectors::explain_free(*region))};
    if (!region->freed) {
        finding =
            explain_overrun(call, placement, box, direction, {region->address, region->bytes, region->shape},
                            buffer.name(), region->pitch);
    }
    finding.related = buffer.history();
    call.refuse(cudaErrorInvalidValue, finding);
}

}  // namespace warpbook::simulator::runtime
