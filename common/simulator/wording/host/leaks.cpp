// Memory that is never freed, and handles that are never destroyed.
#include <fmt/format.h>

#include "base/words.hpp"
#include "simulator/wording/buffer.hpp"
#include "simulator/wording/host_findings.hpp"

namespace warpbook::simulator::wording {

report::Finding explain_memory_leak(Sources& sources, const MemoryLeak& worst, bool is_pooled,
                                    std::span<const MemoryLeak> all) {
    const bool pinned = worst.first->kind == machine::Region::Kind::pinned;
    const std::string name = Buffer(sources, *worst.first).name();
    const std::string bytes = counted(worst.bytes, "byte");
    report::Finding finding{
        pinned ? report::Cause("leak/pinned-memory") : report::Cause("leak/device-memory"),
        pinned ? "Pinned memory is never freed" : "Device memory is never freed", worst.where};
    finding.message = worst.times == 1
                          ? fmt::format("This line allocates {} for {}, and nothing frees them.", bytes, name)
                          : fmt::format("This line allocates {} {} times without a free, {} in all.", name,
                                        worst.times, bytes);
    finding.message += worst.first->freed_by ? fmt::format(" It needs its {}.", worst.first->freed_by)
                       : pinned              ? " Every cudaMallocHost needs its cudaFreeHost."
                       : is_pooled           ? " Every cudaMallocAsync needs its cudaFreeAsync."
                                             : " Every allocation needs its cudaFree.";
    for (const MemoryLeak& other : all) {
        if (&other != &worst && finding.related.size() < 3)
            finding.related.push_back({other.where, "not freed either"});
    }
    return finding;
}

report::Finding explain_handle_leak(const HandleKind& kind, std::size_t handles,
                                    const report::Position& where) {
    if (kind.holds_memory) {
        return {
            "leak/library-handle", fmt::format("A {} is never destroyed", kind.noun), where,
            fmt::format(
                "This line creates a {} that nothing destroys{}. Give it to {} when you are done with it.",
                kind.noun, handles > 1 ? ", each time that it runs" : "", kind.destroyer)};
    }
    return {"leak/handles", fmt::format("{}s are never destroyed", capitalized(kind.noun)), where,
            fmt::format("This line creates {} {}s that nothing destroys. Each needs its {}, or create them "
                        "once and use them again.",
                        handles, kind.noun, kind.destroyer)};
}

}  // namespace warpbook::simulator::wording
