// Global memory that is used before a bulk copy, or the kernel ahead, has finished with it.
#include <fmt/format.h>

#include "simulator/machine/execution/warp.hpp"
#include "simulator/wording/buffer.hpp"
#include "simulator/wording/hopper_findings.hpp"

namespace warpbook::simulator::wording {
namespace {

// "thread 5 of block 0 reads out[5]"
std::string clause_in_global(const FindingContext& context, const MemoryUse& use,
                             const machine::Place& place) {
    using enum MemoryUse::Kind;
    const std::string thread = context.thread(use.thread);
    return fmt::format("{} {} {}", use.kind >= copy_in ? "a copy that " + thread + " starts" : thread,
                       use.kind == read || use.kind == copy_in ? "reads" : "writes",
                       Buffer(context.sources, place, use.bytes).element(place.offset));
}

}  // namespace

MemoryUse MemoryUse::of(const machine::Access& access, int lane) {
    const bool loads = access.direction == Direction::load;
    const Kind by_copy = loads ? Kind::copy_in : Kind::copy_out;
    const Kind by_thread = loads ? Kind::read : Kind::write;
    return {access.via == Via::bulk_copy ? by_copy : by_thread, access.site,
            access.warp->thread(access.lane_behind(lane)), 0, access.bytes};
}

report::Finding explain_use_during_copy(const FindingContext& context, const MemoryUse& copy,
                                        const MemoryUse& use, const machine::Place& place) {
    const report::Position here = context.position(use.site);
    const report::Position there = context.position(copy.site);
    const bool stores = copy.kind == MemoryUse::Kind::copy_out;
    report::Finding finding{
        "race/bulk-copy-in-global-memory", "Memory is used before a copy has finished with it", here,
        fmt::format(
            "Here {}. But a copy that {} started {} may still be {} it.\n{}",
            clause_in_global(context, use, place), context.thread(copy.thread),
            here == there ? "on the same line" : "at " + line_name(there, here),
            stores ? "writing" : "reading",
            stores ? "That thread must commit the copy and wait with cp.async.bulk.wait_group, and only then "
                     "pass a barrier or set a flag. With .read, the wait ends as soon as the tile in "
                     "shared memory is free, which is too early."
                   : "Wait for the copy's phase of its barrier first.")};
    if (here != there) finding.related = {{there, "the copy"}};
    return finding;
}

report::Finding explain_early_start(const FindingContext& context, const MemoryUse& use,
                                    const machine::Place& place, const EarlierUse& earlier) {
    return {"race/earlier-kernel-not-awaited",
            "The kernel before may still be running",
            context.position(use.site),
            fmt::format("Here {}, and {} {} it. That kernel is earlier in the stream, but this launch has "
                        "programmatic stream serialization, which lets it start before that one has ended.\n"
                        "Call cudaGridDependencySynchronize() before this line.",
                        clause_in_global(context, use, place), earlier.kernel,
                        earlier.direction == Direction::load ? "reads" : "writes"),
            {{context.sources.position(earlier.issued_at), "the kernel before"}}};
}

}  // namespace warpbook::simulator::wording
