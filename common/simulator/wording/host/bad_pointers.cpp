// The host's own reads and writes of memory that is the GPU's, is freed, ends sooner, or holds nothing yet.
#include <fmt/format.h>

#include "simulator/wording/buffer.hpp"
#include "simulator/wording/host_findings.hpp"

namespace warpbook::simulator::wording {
namespace {

// A wider access is a memcpy or the like, and says nothing about the type of an element.
constexpr std::uint64_t widest_value = 16;

const char* host_verb(HostUse use) {
    return use == HostUse::unknown ? "used" : use == HostUse::write ? "wrote" : "read";
}

}  // namespace

report::Finding explain_device_pointer(Sources& sources, const HostAccess& access,
                                       const machine::Region* region) {
    report::Finding finding{"device-pointer/used-on-host", "Device pointer on the host",
                            sources.position(current_host_stack())};
    std::string what = "through a pointer";
    if (region) {
        const Buffer buffer(sources, *region, access.bytes <= widest_value ? access.bytes : 1);
        what = buffer.element(static_cast<std::int64_t>(access.address - region->address));
        finding.related = buffer.history();
    }
    finding.message = fmt::format(
        "Code on the host {} {}, which is in the GPU's memory. Only kernels can do that; the host moves data "
        "there and back with cudaMemcpy.",
        host_verb(access.use), what);
    return finding;
}

report::Finding explain_freed_or_outside(Sources& sources, const HostAccess& access,
                                         const machine::Region& region) {
    const auto [address, bytes, use] = access;
    const Buffer buffer(sources, region, bytes <= widest_value ? bytes : 1);
    const std::int64_t first_bad =
        bytes > widest_value && region.holds(address, 1) ? region.bytes : address - region.address;
    const std::string did = fmt::format("The host {} {}", host_verb(use), buffer.element(first_bad));
    const report::Position here = sources.position(current_host_stack());
    if (region.freed) {
        return {"use-after-free/memory", "Use after free", here,
                fmt::format("{}, but {} had already been freed.", did, buffer.name()), buffer.history()};
    }
    return {"out-of-bounds/host-access",
            out_of_bounds_title(use == HostUse::write ? Direction::store : Direction::load), here,
            fmt::format("{}, but {} has only {}.", did, buffer.name(), buffer.size()), buffer.history()};
}

report::Finding explain_unwritten_read(Sources& sources, const HostAccess& access,
                                       const machine::Region& region) {
    const Buffer buffer(sources, region, access.bytes <= widest_value ? access.bytes : 1);
    return {
        "uninitialized/read-by-the-host", "Uninitialized value", sources.position(current_host_stack()),
        fmt::format("The host read {}, which neither it nor a kernel had given a value.\n{} memory does not "
                    "start at zero, although it often looks that way. Clear it first, or see that the kernel "
                    "writes every element.",
                    buffer.element(static_cast<std::int64_t>(access.address - region.address)),
                    region.kind == machine::Region::Kind::managed ? "Managed" : "Pinned"),
        buffer.history()};
}

}  // namespace warpbook::simulator::wording
