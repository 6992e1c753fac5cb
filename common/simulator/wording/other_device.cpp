#include "simulator/wording/other_device.hpp"

#include <fmt/format.h>

#include "simulator/machine/execution/warp.hpp"
#include "simulator/wording/buffer.hpp"

namespace warpbook::simulator::wording {
namespace {

// `did` is "Thread 3 of block 0 read x[3]".
report::Finding explain_unreachable(Sources& sources, const std::string& did, const machine::Region& region,
                                    int device, MissingAccess missing) {
    const std::string remedy =
        missing == MissingAccess::pool_access
            ? fmt::format(
                  "open its pool to device {} with cudaMemPoolSetAccess, since peer access leaves pools out",
                  device)
            : fmt::format("call cudaDeviceEnablePeerAccess({}, 0) while device {} is current", region.device,
                          device);
    report::Finding finding{"device-pointer/other-device", "Memory of another GPU"};
    finding.message = fmt::format(
        "{0} on device {1}, but {2} is in the memory of device {3}.\nAllocations and launches go to "
        "whichever device is current. Call cudaSetDevice before each, so that a kernel runs where its data "
        "is. To use one device's data on another, copy it over with cudaMemcpyPeer, or first {4}.",
        did, device, Buffer(sources, region).name(), region.device, remedy);
    if (const report::Position where = sources.position(region.allocated_at); where.line != 0)
        finding.related.push_back({where, fmt::format("allocated here, on device {}", region.device)});
    return finding;
}

}  // namespace

report::Finding explain_other_device(const FindingContext& context, const machine::Access& access, int device,
                                     MissingAccess missing) {
    const int lane = machine::first_lane(access.lanes);
    const Buffer buffer(context.sources, *access.region, access.bytes);
    const std::string did = fmt::format("{} {} {}", capitalized(context.thread(access.warp->thread(lane))),
                                        access.direction == Direction::load ? "read" : "wrote",
                                        buffer.element(static_cast<std::int64_t>((*access.offsets)[lane])));
    report::Finding finding = explain_unreachable(context.sources, did, *access.region, device, missing);
    finding.where = context.position(access.site);
    if (finding.where != context.launch_position())
        finding.related.push_back(
            {context.launch_position(), fmt::format("launched here, on device {}", device)});
    return finding;
}

report::Finding explain_other_device(Sources& sources, const char* function, const machine::Region& region,
                                     int device, MissingAccess missing) {
    const std::string did = fmt::format("{} used {}", function, Buffer(sources, region).name());
    return explain_unreachable(sources, did, region, device, missing);
}

}  // namespace warpbook::simulator::wording
