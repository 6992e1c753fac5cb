#include "simulator/wording/copies.hpp"

#include <fmt/format.h>

#include "base/words.hpp"

namespace warpbook::simulator::wording {

report::Finding explain_direction(const char* function, cudaMemcpyKind kind, bool to_device, bool from_device,
                                  const std::string& symbol_advice) {
    constexpr const char* kind_names[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                          "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};
    const auto side = [](bool on_device) { return on_device ? "on the device" : "on the host"; };
    report::Finding finding{"api-misuse/copy-direction", "The copy's direction does not fit its pointers"};
    finding.message = fmt::format("{} says {}, but its destination is {} and its source is {}.", function,
                                  kind_names[kind], side(to_device), side(from_device));
    if (!symbol_advice.empty()) {
        finding.cause = "api-misuse/symbol-as-address";
        finding.message += symbol_advice;
    } else if (to_device != from_device &&
               (kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToHost)) {
        finding.message += fmt::format(" The destination comes first: swap the two pointers, or say {}.",
                                       kind_names[to_device ? 1 : 2]);
    } else if (!to_device && !from_device) {
        finding.cause = "api-misuse/copy-without-device-pointer";
        finding.message +=
            " A device pointer is one that cudaMalloc filled in; its address, &pointer, is on the host.";
    }
    return finding;
}

report::Finding explain_overrun(const char* function, const Placement& placement, const Box& box,
                                Direction direction, const KnownBuffer& buffer) {
    const auto& [name, address, bytes, shape, pitch] = buffer;
    const bool reads = direction == Direction::load;
    const auto offset = static_cast<std::int64_t>(placement.address - address);
    std::string amount = counted(reach(placement, box), "byte");
    if (box.height * box.depth > 1) {
        amount = fmt::format("{} of {}, {} bytes apart ({} from first to last),",
                             counted(box.height * box.depth, "row"), counted(box.width, "byte"),
                             grouped(placement.pitch), amount);
    }
    std::string message = fmt::format("{} {} {} {} {}", function, reads ? "reads" : "writes", amount,
                                      reads ? "from" : "to", name);
    if (offset != 0) message += fmt::format(", starting at byte {}", grouped(offset));
    message += fmt::format(", but {} has only {}", name, counted(bytes, "byte"));
    if (shape.element_bytes > 1)
        message += fmt::format(" ({})", counted(bytes / shape.element_bytes, "element"));
    message += ".";
    report::Cause cause = "out-of-bounds/copy-too-long";
    if (box.height > 1 && pitch != 0 && placement.pitch == pitch) {
        cause = "out-of-bounds/copy-too-many-rows";
        message += fmt::format(" That is room for {}. The width comes before the height.",
                               counted((bytes + pitch - 1) / pitch, "row"));
    } else if (box.height > 1 && placement.pitch != pitch && placement.pitch != box.width) {
        cause = "out-of-bounds/copy-wrong-pitch";
        message += pitch != 0 ? fmt::format(" Its own pitch is {} bytes.", grouped(pitch))
                              : " Each side has its own pitch: for an array without padding, that is the "
                                "width of a row in bytes.";
    }
    return finding_for_call(cause, out_of_bounds_title(direction), message);
}

}  // namespace warpbook::simulator::wording
