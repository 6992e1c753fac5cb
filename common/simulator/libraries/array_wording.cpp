#include "simulator/libraries/array_wording.hpp"

#include <fmt/format.h>

#include "base/words.hpp"
#include "simulator/machine/addresses.hpp"
#include "simulator/wording/wording.hpp"

namespace warpbook::simulator::libraries {
namespace {

using detectors::Buffer;
using report::Kind;

constexpr std::uint64_t null_page = 4096;

report::Finding explain_overrun(const runtime::Call& call, const Array& array, Direction direction,
                                const runtime::HostBuffer& buffer, const std::string& name) {
    const bool reads = direction == Direction::load;
    const std::int64_t width = bytes_of(array.pointer.number);
    const std::int64_t start = static_cast<std::int64_t>(array.pointer.address() - buffer.address) / width;
    std::string message =
        fmt::format("{} {} its {} as {}", call.name, reads ? "reads" : "writes", array.name, array.shape);
    if (array.reach() != array.elements() || array.outer.count > 1)
        message += fmt::format(", which is {} from first to last", counted(array.reach(), "element"));
    if (start != 0) message += fmt::format(", starting at element {} of {}", grouped(start), name);
    message += fmt::format(". But {} has room for only {}.", name,
                           grouped(static_cast<std::int64_t>(buffer.bytes) / width));
    if (buffer.shape.element_bytes > 1 && array.if_too_long.empty() &&
        static_cast<std::int64_t>(buffer.shape.element_bytes) != width) {
        message += fmt::format(" Its elements have {} bytes, and the call was told of a type with {}.",
                               buffer.shape.element_bytes, width);
    }
    if (const std::string matrix = detectors::explain_matrix(buffer.shape, buffer.bytes); !matrix.empty())
        message += "\n" + matrix;
    if (!array.if_too_long.empty()) message += "\n" + array.if_too_long;
    return {Kind::out_of_bounds, reads ? "Out-of-bounds read" : "Out-of-bounds write", {}, message};
}

report::Finding explain_null(const runtime::Call& call, const Array& array) {
    return {Kind::out_of_bounds,
            "Null pointer",
            {},
            fmt::format("{} needs {} as its {}, but that pointer is null. Was it ever given memory?",
                        call.name, array.shape, array.name)};
}

report::Finding explain_unreachable(const runtime::Call& call, const Array& array) {
    const std::uint64_t address = array.pointer.address();
    if (address < null_page) return explain_null(call, array);
    if (address >= machine::addresses::device_start) {
        return {Kind::out_of_bounds,
                "Wild pointer",
                {},
                fmt::format("{} was given a pointer that is nowhere near any allocation as its {}.",
                            call.name, array.name)};
    }
    return {
        Kind::host_pointer,
        "Host pointer where device memory is needed",
        {},
        !array.if_on_host.empty()
            ? array.if_on_host
            : fmt::format("{} works on the GPU's memory, but its {} points to the host's. Copy the data into "
                          "memory from cudaMalloc, and pass that.",
                          call.name, array.name)};
}

}  // namespace

std::optional<report::Finding> fault_on_device(const runtime::Call& call, const Array& array,
                                               Direction direction) {
    const std::uint64_t address = array.pointer.address();
    const std::int64_t width = bytes_of(array.pointer.number);
    const machine::Region* region = call.runtime.device.memory.near(address);
    if (!region) return explain_unreachable(call, array);
    if (address % width == 0 && region->holds(address, array.reach() * width)) return std::nullopt;

    const Buffer buffer(call.runtime.sources, *region);
    report::Finding finding;
    if (region->freed) {
        finding = {Kind::use_after_free,
                   "Use after free",
                   {},
                   fmt::format("{} was given {} as its {}, but that had already been freed.", call.name,
                               buffer.name(), array.name)};
    } else if (address % width != 0) {
        finding = {
            Kind::misaligned,
            "Misaligned address",
            {},
            fmt::format("{} was given an address in {} as its {} that is no multiple of {}, the size of an "
                        "element.",
                        call.name, buffer.name(), array.name, width)};
    } else {
        finding = explain_overrun(call, array, direction, {region->address, region->bytes, region->shape},
                                  buffer.name());
    }
    finding.related = buffer.history();
    return finding;
}

std::optional<report::Finding> fault_on_host(const runtime::Call& call, const Array& array,
                                             Direction direction) {
    const std::uint64_t address = array.pointer.address();
    if (address < null_page) return explain_null(call, array);
    if (call.runtime.device.memory.near(address)) return fault_on_device(call, array, direction);
    const auto buffer = call.runtime.host_watch.buffer_at(address);
    const std::uint64_t bytes = array.reach() * bytes_of(array.pointer.number);
    if (!buffer || bytes <= buffer->address + buffer->bytes - address) return std::nullopt;
    return explain_overrun(call, array, direction, *buffer,
                           buffer->shape.name.empty() ? "the host's buffer" : buffer->shape.name);
}

report::Finding explain_unwritten(const runtime::Call& call, const Array& array,
                                  const machine::Region& region, std::uint64_t offset) {
    const Buffer buffer(call.runtime.sources, region, bytes_of(array.pointer.number));
    const auto at = static_cast<std::int64_t>(offset);
    std::string remedy = detectors::explain_ruin(call.runtime.sources, &region, at, call.position());
    const char* state = remedy.empty() ? "was never given a value" : "has lost its value";
    if (remedy.empty()) remedy = detectors::explain_padding(region.shape, at);
    if (remedy.empty()) remedy = array.if_unwritten;
    if (remedy.empty())
        remedy =
            "Check those sizes, and that all of the data was copied there: memory that was just allocated is "
            "not zero.";
    return {Kind::uninitialized,
            "Uninitialized value",
            {},
            fmt::format("{} reads its {} as {}. That takes in {}, which {}.\n{}", call.name, array.name,
                        array.shape, buffer.element(at), state, remedy),
            buffer.history()};
}

report::Finding explain_overlap(const runtime::Call& call, const Array& output, const Array& input) {
    if (output.name == input.name) {
        return {Kind::api_misuse,
                "The outputs of a batch overlap",
                {},
                fmt::format("{} writes all the matrices of {} at once, and they share memory. Their stride "
                            "must be at least "
                            "the size of one: its leading dimension times its columns.",
                            call.name, output.name)};
    }
    return {Kind::api_misuse,
            "The output overlaps an input",
            {},
            fmt::format(
                "{0} writes its {1} while it still reads its {2}, and the two share memory. The result is "
                "undefined: give {1} a buffer of its own.",
                call.name, output.name, input.name)};
}

}  // namespace warpbook::simulator::libraries
